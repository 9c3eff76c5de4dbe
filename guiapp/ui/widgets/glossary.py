"""This module reads the glossary's terms, and finds them in a text."""

import re
from functools import cache
from importlib.resources import files

import msgspec


class Term(msgspec.Struct):
    text: str
    also: list[str] = []


@cache
def glossary() -> dict[str, Term]:
    return msgspec.toml.decode((files("guiapp_resources") / "glossary.toml").read_bytes(), type=dict[str, Term])


@cache
def _spellings() -> tuple[dict[str, str], re.Pattern[str]]:
    names = {spelling.lower(): name for name, term in glossary().items() for spelling in (name, *term.also)}
    longest_first = sorted(map(re.escape, names), key=len, reverse=True)
    return names, re.compile(rf"(?<![\w+-])(?:{'|'.join(longest_first)})(?!\w)")


def terms_in(text: str) -> list[str]:
    """Return the glossary's terms that a text holds, in order of first appearance."""
    names, pattern = _spellings()
    return list(dict.fromkeys(names[found] for found in pattern.findall(text.lower())))


def meaning_of(text: str) -> str:
    """Return the entry of the first term in a text, or "" if it has none."""
    return next((f"{name}: {glossary()[name].text}" for name in terms_in(text)), "")


def search(query: str) -> list[str]:
    """Return the terms that hold every word of a query: first by name, then by another spelling, then by meaning."""

    def plain(text: str) -> str:
        return " ".join(text.casefold().replace("’", "'").replace("-", " ").split())

    def matches(name: str) -> tuple[bool, ...]:
        term = glossary()[name]
        spellings = [plain(each) for each in (name, *term.also)]
        places = spellings[0], " ".join(spellings), " ".join([*spellings, plain(term.text)])
        return wanted in spellings, *(all(word in place for word in wanted.split()) for place in places)

    wanted = plain(query)
    return sorted((name for name in glossary() if any(matches(name))), key=matches, reverse=True)
