"""Views of the perceptron, Ho-Kashyap and the certificate."""
