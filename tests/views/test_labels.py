import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from patrec.views import style
from patrec.views.labels import Labels


@pytest.mark.parametrize("text", ["x₂ ≤ −0.125", "w(12): 3 misclassified", "7", "$1 or $2", " a"])
def test_a_label_has_the_outline_that_matplotlib_gives_the_whole_text(text):
    ax = style.new_figure().add_subplot()
    labels = Labels(ax, size=20, align=0)
    labels.put([0.3, 0.6], [text])
    font = FontProperties(family=style.font_family(), size=20)
    start = ax.transData.transform((0.3, 0.6)) - (0, 0.36 * 20)
    whole, drawn = TextPath(start, text.replace("$", r"\$"), prop=font), labels.outline(point=1)
    assert drawn.codes.tolist() == whole.codes.tolist()
    assert np.abs(drawn.vertices - whole.vertices).max() < 0.1


def test_labels_that_are_empty_or_nowhere_leave_the_others_as_they_are():
    def pixels(positions, texts):
        figure = style.new_figure(2, 2)
        Labels(figure.add_subplot(), rimmed=True).put(positions, texts)
        figure.canvas.draw()
        return bytes(figure.canvas.buffer_rgba())

    alone = pixels([(0.5, 0.5)], ["n₁"])
    assert pixels([(0.2, 0.2), (np.nan, 0.5), (0.5, 0.5)], ["", "8", "n₁"]) == alone
    assert pixels([(0.5, 0.5)], [" "]) == pixels([], []) != alone
