"""This module makes the glossary's page of formulas."""

import html
from functools import cache
from importlib.resources import files

import msgspec

from guiapp.lessons.definition.markup import MarkedText


@cache
def formulas() -> dict[str, dict[str, tuple[str, str]]]:
    """Return each formula with what its letters mean, by heading and then by name."""
    data = (files("guiapp_resources") / "formulas.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, dict[str, tuple[str, str]]])


def formula_page(query: str = "") -> str:
    """Return the formulas that hold every word of the query as HTML, or "" if there are none."""
    words, rows = query.casefold().split(), []
    for heading, entries in formulas().items():
        found = [
            f"<tr><td><b>{html.escape(name)}</b><br><big>{MarkedText.of(f'${formula}$').html}</big><br>"
            f"{MarkedText.of(meaning).html}</td></tr>"
            for name, (formula, meaning) in entries.items()
            if all(word in f"{heading} {name} {formula} {meaning}".casefold() for word in words)
        ]
        if found:
            rows += [f"<tr><td><h3>{html.escape(heading)}</h3></td></tr>", *found]
    return f'<table cellpadding="6" width="100%">{"".join(rows)}</table>' if rows else ""
