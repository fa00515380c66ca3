from fractions import Fraction as F

import numpy as np
import pytest

import patrec
from patrec import examples


def test_numbers_ascend_and_names_keep_their_first_appearance():
    points = [[0], [1], [2]]
    assert patrec.samples(points, [1, -1, 1]).classes == (-1, 1)
    assert patrec.samples(points, np.array(["是", "否", "是"])).classes == ("是", "否")


def test_classes_chooses_and_orders():
    data = patrec.samples(examples.iris(), classes=["virginica", "setosa"])
    assert data.counts.tolist() == [50, 50]
    assert (data.labels[0], data.targets[0]) == ("setosa", 1)


def test_short_decimals_are_exact_and_long_ones_are_floats():
    assert patrec.samples([[0.1], [0.3]], [1, 2]).numbers.tolist() == [[F(1, 10)], [F(3, 10)]]
    assert not patrec.samples([[np.pi], [0.3]], [1, 2]).exact
    assert not examples.iris().exact


def test_samples_do_not_follow_the_users_array():
    points = np.array([[0.0], [1.0]])
    data = patrec.samples(points, [1, 2])
    points[0] = 5
    assert data.points[0, 0] == 0


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        ([[0, 1], [np.nan, 2]], [1, 2], "row 2, column 1 is NaN"),
        (np.array([[0, np.inf], [1, 2]]), [1, 2], "row 1, column 2 is infinity"),
        ([[0, 1], [None, 2]], [1, 2], "row 2, column 1 is empty"),
        ([[0, 1], [2]], [1, 2], "row 2 has 1 coordinates"),
        ([[0], [1], ["x"]], [1, 2, 2], "row 3, column 1: 'x' stands in a column of numbers"),
        ([[0], [1j]], [1, 2], "row 2, column 1"),
        ([[0], [1]], [1, 1], "only one class"),
        ([[0], [1]], [1], "2 points but 1 labels"),
        ([[0], [1]], [1, np.nan], "row 2 has no usable label"),
        ([[0], [1]], None, "needs its labels"),
        ([], [], "no samples"),
        (np.zeros((2, 2, 2)), [1, 2], "a row for each"),
        (examples.XOR, [1, 2], "labels of its own"),
    ],
)
def test_bad_arrays(points, labels, message):
    with pytest.raises(patrec.InputError, match=message):
        patrec.samples(points, labels)


def test_a_class_that_is_not_there():
    with pytest.raises(patrec.InputError, match="class 3 has no samples"):
        patrec.samples(examples.XOR, classes=[1, 3])


def test_words_are_categories_which_numeric_methods_refuse():
    data = patrec.samples([[1, "red"], [2, "blue"]], [1, 2])
    assert data.categorical == (False, True)
    with pytest.raises(patrec.InputError, match="row 1, column 2: 'red' is a word"):
        patrec.perceptron(data)
    assert patrec.perceptron(data.select("x1")).stop == "solved"


def test_split_is_stratified_and_standardizing_uses_the_reference():
    train, test = examples.iris().split(0.3)
    assert (train.counts.tolist(), test.counts.tolist()) == ([35] * 3, [15] * 3)
    assert sorted([*train.origin.rows, *test.origin.rows]) == list(range(1, 151))
    expected = (test.points - train.points.mean(axis=0)) / train.points.std(axis=0)
    assert np.allclose(test.standardized(like=train).points, expected)
