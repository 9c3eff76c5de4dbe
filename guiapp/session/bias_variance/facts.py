"""What lessons may check and quote on the Bias and variance page."""

from functools import cached_property
from typing import Any

from guiapp.session.bias_variance.runs import decompose
from guiapp.session.facts import COUNT, NUMBER, Fact, Reading


class PageReading(Reading):
    @cached_property
    def study(self) -> Any:
        return decompose(self.document.bias_variance)

    @cached_property
    def parts(self) -> Any:
        return self.study.parts(self.document.bias_variance.size)

    @property
    def real_size(self) -> bool:
        """Return whether the size is a real number, such as λ, and not a count."""
        setting = self.document.bias_variance.learner.size_range
        return bool(setting and not setting.whole)


FACTS = {
    "sets_drawn": Fact(COUNT, lambda r: r.document.bias_variance.count),
    "bias2": Fact(NUMBER, lambda r: r.parts.bias2),
    "variance": Fact(NUMBER, lambda r: r.parts.variance),
    "noise": Fact(NUMBER, lambda r: r.parts.noise),
    "training_error": Fact(NUMBER, lambda r: r.parts.training_error),
    "true_error": Fact(NUMBER, lambda r: r.parts.error),
    "best_true_size": Fact(COUNT, lambda r: r.study.best_size),
    "best_true_strength": Fact(NUMBER, lambda r: r.study.best_size if r.real_size else None),
    "least_true_error": Fact(NUMBER, lambda r: r.study.study.error.min()),
}
