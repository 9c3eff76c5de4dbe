"""This module holds the support vectors' fit, and what the Classify page says about it."""

from dataclasses import dataclass
from typing import Any, cast

from guiapp.model.learners.support_vectors import MarginBoundary
from guiapp.model.learners.support_vectors.kernels import PolynomialKernel, RbfKernel
from guiapp.session.choosing.evaluation import fitted
from guiapp.session.classify.run_remarks import NO_POINTS
from guiapp.session.classify.stage import Stage
from guiapp.session.document import Document
from guiapp.session.text.phrases import counted, number


@dataclass(frozen=True, eq=False)
class MarginStage(Stage):
    hypothesis: MarginBoundary

    @property
    def figures(self) -> dict[str, Any]:
        return {"support_vectors": len(self.hypothesis.support), "margin_width": self.hypothesis.margin_width}

    @property
    def remark(self) -> tuple[str, str]:
        count, points = len(self.hypothesis.support), len(self.hypothesis.training)
        if not count:
            return ("There is no margin", "The training points are all of one class.") if points else NO_POINTS
        title = f"{count:,} of the {counted(points, 'training point')} are support vectors"
        standardised = not self.hypothesis.scaling.is_identity
        others = "The others only help to set the scale." if standardised else "The others change nothing."
        body = f"They lie on the margin, inside it or on the wrong side. {others}"
        if isinstance(self.hypothesis.kernel, PolynomialKernel):
            return title, f"{body} Raise C for a narrower margin, or the degree for a boundary that bends more."
        if isinstance(self.hypothesis.kernel, RbfKernel):
            return title, f"{body} Raise C for a narrower margin, or γ for a boundary that bends more."
        if width := self.hypothesis.margin_width:
            units = "standard deviations" if standardised else "units"
            advice = f"The margin is {number(width)} {units} wide. A smaller C allows a wider one."
            return title, f"{body} {advice}"
        return title, "No line does better here than one label everywhere, so there is no margin. Try the RBF kernel."


def margin_stage(document: Document) -> MarginStage:
    return MarginStage(cast(MarginBoundary, fitted(document.classify.learner, document.data.training)))
