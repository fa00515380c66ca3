"""Linear discriminants: the perceptron, Ho-Kashyap and the test of separability."""
