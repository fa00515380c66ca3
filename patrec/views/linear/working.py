"""The written form of the linear methods' results."""

from patrec.linear.ho_kashyap import HoKashyapRun
from patrec.linear.perceptron import PerceptronRun
from patrec.linear.separability import Certificate
from patrec.views import markup
from patrec.views.linear import ho_kashyap_working, perceptron_working
from patrec.views.linear.formulas import proof
from patrec.views.names import who_is_who


def working(result: HoKashyapRun | PerceptronRun | Certificate) -> str:
    if isinstance(result, HoKashyapRun):
        return ho_kashyap_working.working(result)
    if isinstance(result, PerceptronRun):
        return perceptron_working.working(result)
    verdict = "Linearly separable" if result.separable else "Not linearly separable"
    return markup.paragraphs(f"**{verdict}.** {proof(result)}", who_is_who(result.data))
