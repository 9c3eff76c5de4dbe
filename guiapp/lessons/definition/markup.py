"""Renders the marks in a lesson's text: *emphasis*, **strong**, `code` and $ε_train + e^(−2mε²)$."""

import html
import re
from typing import Self

_SPAN = re.compile(
    r"\\([*$`])|\$([^$\n]+)\$|`([^`\n]+)`"
    r"|(?<![\w*])\*\*(?=\S)(.+?)(?<=[^\s\\])\*\*|(?<![\w*])\*(?=[^\s*])(.+?)(?<=[^\s\\])\*"
)
_TERM = re.compile(r"([_^])(?:\(((?:[^()]|\([^()]*\))*)\)|([−-]?[^\W_²³]+))|([A-Za-z]+)|(.)")
_FUNCTIONS = {"ln", "lg", "of", "or", "if"}
_LONGEST_UNBROKEN = 32
"""A formula of this many characters still fits on one line of the lesson's column."""


class MarkedText(str):
    """As a string it is the text without its marks, so whatever knows no markup still shows it well."""

    html: str

    @classmethod
    def of(cls, source: str) -> Self:
        plain, rich = _rendered(source)
        text = cls(plain)
        text.html = rich.replace("\n", "<br>")
        return text

    def __html__(self) -> str:
        """Jinja uses this in place of escaping."""
        return self.html


def as_html(text: str) -> str:
    return text.html if isinstance(text, MarkedText) else html.escape(text).replace("\n", "<br>")


def joined(*texts: str, between: str = " ") -> MarkedText:
    """Return the texts as one. Each part keeps its own markup, or its lack of any."""
    parts = [text for text in texts if text]
    whole = MarkedText(between.join(parts))
    whole.html = as_html(between).join(map(as_html, parts))
    return whole


def _rendered(source: str) -> tuple[str, str]:
    parts, done = [], 0
    for span in _SPAN.finditer(source):
        before, done = source[done : span.start()], span.end()
        parts.append((before, html.escape(before)))
        sign, formula, code, strong, emphasis = span.groups()
        if sign:
            parts.append((sign, sign))
        elif formula:
            rich = _formula(formula.replace(" ", "\u00a0") if len(formula) <= _LONGEST_UNBROKEN else formula)
            parts.append((formula, rich))
        elif code:
            parts.append((code, f"<code>{html.escape(code)}</code>"))
        else:
            (plain, rich), tag = _rendered(strong or emphasis), "b" if strong else "i"
            parts.append((plain, f"<{tag}>{rich}</{tag}>"))
    parts.append((source[done:], html.escape(source[done:])))
    return "".join(plain for plain, _ in parts), "".join(rich for _, rich in parts)


def _formula(source: str) -> str:
    """Return a formula as HTML. One or two letters are a variable, and are slanted. Longer words stay upright."""

    def term(found: re.Match[str]) -> str:
        script, group, word, letters, other = found.groups()
        if script:
            tag = "sub" if script == "_" else "sup"
            return f"<{tag}>{_formula(word or group)}</{tag}>"
        if letters:
            return letters if len(letters) > 2 or letters in _FUNCTIONS else f"<i>{letters}</i>"
        return "\u2060|\u2060" if other == "|" else html.escape(other)  # Word joiners keep |H| on one line.

    return _TERM.sub(term, source)
