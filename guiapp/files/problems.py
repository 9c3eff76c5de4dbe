"""What goes wrong with a user's file, in words meant for the user. The words are plain text, never markup."""

from collections.abc import Sequence


class FileProblem(ValueError):
    """A file cannot be used. The text is short and names the cause."""


class Unclear(FileProblem):
    """A file can be read in several ways. `topic` names the argument that settles it, with one of `candidates`."""

    def __init__(self, question: str, candidates: Sequence[str] = (), topic: str = "") -> None:
        self.question = question
        self.candidates = tuple(candidates)
        self.topic = topic
        super().__init__(f"{question} Choose from {listed(candidates, 20)}." if candidates else question)


def printable(text: object) -> str:
    """Return a user's text without the codes that would break a line or steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))


def quoted(text: object) -> str:
    """Return a user's text, on one line and short enough for a message."""
    shown = printable(str(text)[:61])
    return f"“{shown[:60]}…”" if len(shown) > 60 else f"“{shown}”"


def listed(texts: Sequence[str], most: int = 8) -> str:
    shown = ", ".join(map(quoted, texts[:most]))
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def cause_of(error: OSError) -> str:
    """Return the system's own words, to follow a colon."""
    return (error.strerror or str(error)).lower()
