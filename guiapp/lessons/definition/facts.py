"""The facts of every page, by the page's key."""

from importlib import import_module

from guiapp.session.document import PAGES, Document
from guiapp.session.facts import Fact, Reading

_MODULES = {key: import_module(f"guiapp.session.{key}.facts") for key in PAGES}

FACTS: dict[str, dict[str, Fact]] = {key: module.FACTS for key, module in _MODULES.items()}


def reading_of(document: Document, start: Document, panel: int = 0) -> Reading:
    return _MODULES[document.page].PageReading(document, start, panel)
