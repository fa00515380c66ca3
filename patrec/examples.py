"""The course's examples, in its notation, and scikit-learn's bundled data sets."""

from patrec.data.reading import labelled
from patrec.data.sample_set import Samples

# Linear discriminants
SQUARE = "ω1: {(0 0)T, (0 1)T}  ω2: {(1 0)T, (1 1)T}"
XOR = "ω1: {(0 0)T, (1 1)T}  ω2: {(0 1)T, (1 0)T}"
CUBE = "ω1: {(0 0 0)T, (1 0 0)T, (1 0 1)T, (1 1 0)T}  ω2: {(0 0 1)T, (0 1 1)T, (0 1 0)T, (1 1 1)T}"
ON_A_LINE = "ω1: {(1)T, (2)T}  ω2: {(3)T, (4)T}"
TWO_STEPS = "ω1: {(1 0)T, (3 1)T}  ω2: {(1 1)T, (1 2)T, (2 1)T}"
THREE_STEPS = "ω1: {(1 1)T, (2 2)T}  ω2: {(0 3)T, (1 0)T}"
SEVEN_STEPS = (
    "ω1: {(2 1)T, (4 2)T, (7 7)T, (8 0)T, (8 3)T}"
    "  ω2: {(1 9)T, (2 8)T, (3 4)T, (5 8)T, (5 9)T, (8 9)T}"
)
OUTLIER = "ω1: {(6 9)T, (5 7)T}  ω2: {(5 9)T, (0 10)T}"
NARROW_GAP = (
    "ω1: {(0 4)T, (1 6)T, (2 3)T, (3 7)T, (4 6)T, (7 4)T}"
    "  ω2: {(1 2)T, (3 0)T, (4 3)T, (5 1)T, (7 0)T, (8 2)T}"
)
OVERLAP = "ω1: {(0 3)T, (3 2)T}  ω2: {(0 2)T, (1 1)T, (1 3)T, (2 1)T}"
NEVER_STOPS = "ω1: {(1 0)T, (-3 -2)T}  ω2: {(0 0)T, (0 3)T, (2 0)T}"
COLLINEAR = "ω1: {(0 0)T, (1 1)T}  ω2: {(2 2)T, (3 3)T}"
THREE_CLASSES = "ω1: {(0 0)T}  ω2: {(1 1)T}  ω3: {(-1 1)T}"
FIVE_CLASSES = "ω1: {(-2)T}  ω2: {(-1)T}  ω3: {(0)T}  ω4: {(2)T}  ω5: {(1)T}"

# Potential functions
TYPE_1 = "ω1: {(1 0)T, (0 -1)T}  ω2: {(-1 0)T, (0 1)T}"
TYPE_2 = "ω1: {(0 0)T, (2 0)T}  ω2: {(1 1)T, (1 -1)T}"
HOMEWORK = "ω1: {(0 1)T, (0 -1)T}  ω2: {(1 0)T, (-1 0)T}"
TRUE_ZERO = "ω1: {(-1 -1)T, (2 1)T}  ω2: {(-2 -1)T, (1 -1)T, (0 0)T}"
THREE_IN_A_ROW = "ω1: {(0 0)T, (2 0)T}  ω2: {(1 0)T}"

# Decision trees
THIRTEEN = (
    "ω1: {(4 4)T, (5 1)T, (5 5)T, (6 2)T, (2 5)T, (4 1)T}  ω2: {(2 3)T}"
    "  ω3: {(1 1)T, (3 2)T, (1 3)T, (6 5)T, (2 2)T, (3 4)T}"
)


def iris() -> Samples:
    """Fisher's 150 irises: four measurements and three species."""
    return _bundled("iris")


def wine() -> Samples:
    """Forina's 178 wines: thirteen chemical measurements and three cultivars."""
    return _bundled("wine")


def breast_cancer() -> Samples:
    """Wolberg, Street and Mangasarian's 569 biopsies: thirty measurements and two diagnoses."""
    return _bundled("breast_cancer")


def digits() -> Samples:
    """Alpaydin and Kaynak's 1,797 handwritten digits, each of 8 × 8 pixels."""
    return _bundled("digits")


def _bundled(name: str) -> Samples:
    from sklearn import datasets

    bundle = getattr(datasets, f"load_{name}")()
    features = [str(feature).removesuffix(" (cm)") for feature in bundle.feature_names]
    return labelled(bundle.data, bundle.target_names[bundle.target], features)
