"""The edits that set a page's model size. The window and `fit --choose` both make them."""

from guiapp.model.core.sweep import Size
from guiapp.session.choosing.folds import Folds
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.document import Document
from guiapp.session.fairness.optimism import with_size_choice
from guiapp.session.paths import put


def with_size(document: Document, page: str, size: Size) -> Document:
    if page == "regression":
        return put(document, "regression", document.regression.with_size(size))
    return put(document, "classify.learner", document.classify.learner.with_size(size))


def with_size_from_folds(document: Document, page: str, folds: Folds, rule: str) -> Document:
    """Set the size that the rule "best" or "within_one_error" chose, and train on all but the test points."""
    if folds.curve.best in folds.unusual:
        document = put(document, f"{page}.choosing.kept", (Procedure.of(document, page).size_key, folds.curve.best))
    document = put(with_size(document, page, getattr(folds.curve, rule)), f"{page}.choosing.fold", None)
    data_path = "regression" if page == "regression" else "data"
    document = put(document, data_path, Procedure.of(document, page).data.all_training())
    return with_size_choice(document, page, Procedure.of(document, page).fold_count, rule)


def with_size_from_validation(document: Document, page: str) -> Document | None:
    """Set the size that is best on the validation points, or return None if there are none."""
    curve = Procedure.of(document, page)._replace(world=None).size_curve()
    if curve is None or curve.best is None:
        return None
    return with_size_choice(with_size(document, page, curve.best), page)
