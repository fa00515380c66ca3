import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from patrec.views import style


@pytest.mark.parametrize("text", ["x₂ ≤ −0.125", "w(12): 3 misclassified", "7", "$1 or $2", " a"])
def test_a_label_has_the_outline_that_matplotlib_gives_the_whole_text(text):
    labels = style.Labels(style.new_figure().add_subplot(), size=20, align=0)
    labels.put([0, 0], [text])
    font = FontProperties(family=style.font_family(), size=20)
    whole = TextPath((0, -0.36 * 20), text.replace("$", r"\$"), prop=font)
    [drawn] = labels.get_paths()
    assert drawn.codes.tolist() == whole.codes.tolist()
    assert np.abs(drawn.vertices - whole.vertices).max() < 0.1  # points
