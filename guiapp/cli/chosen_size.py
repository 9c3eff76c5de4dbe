"""`fit --choose` does what the window does when the user takes the starred size, or the choice of the folds."""

from argparse import Namespace

from guiapp.cli.loading import typed_folds
from guiapp.session.choosing.edits import with_size_from_folds, with_size_from_validation
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.document import Document
from guiapp.session.paths import put


def with_chosen_size(document: Document, page: str, arguments: Namespace) -> Document:
    """Return the document with the size of this page's model chosen as the options ask, if they do."""
    if arguments.choose == "cross-validation":
        return _by_folds(document, page, arguments)
    if arguments.choose == "validation":
        return _by_validation(document, page)
    return document


def _by_folds(document: Document, page: str, arguments: Namespace) -> Document:
    document = put(put(document, f"{page}.activity", "choose"), f"{page}.choosing.study", False)
    if arguments.folds:
        document = put(document, f"{page}.choosing.folds", typed_folds(arguments.folds))
    rule = "within_one_error" if arguments.one_standard_error else "best"
    return with_size_from_folds(document, page, Procedure.of(document, page).folds(), rule)


def _by_validation(document: Document, page: str) -> Document:
    if Procedure.of(document, page).is_choosing:  # A saved session may have a fold held out.
        document = put(document, f"{page}.activity", "fit")
    if (chosen := with_size_from_validation(document, page)) is None:
        raise ValueError("--choose validation needs validation points. Raise --validation, or give --validation-file.")
    return chosen
