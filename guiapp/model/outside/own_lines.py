"""In a coding lesson a student sees only one function of a learner file, so errors count lines from its start."""

import re

_START, _END = "# Your code starts here.", "# Your code ends here."


def marked_as_own(text: str) -> str:
    """Return a student's text between the comments that set it off from the rest of the file."""
    return f"{_START}\n{text}\n{_END}"


def in_own_lines(source: str, line: int, problem: str) -> tuple[str, str] | None:
    """Return the message for a problem at a line, and that line if it is the student's. Other files give None."""
    lines = source.split("\n")
    if _START not in lines or _END not in lines:
        return None
    start = lines.index(_START) + 1
    own = lines[start : len(lines) - 1 - lines[::-1].index(_END)]

    def own_number(number: int) -> int:
        return max(min(number - start, len(own)), 1)

    if problem.startswith(("SyntaxError", "IndentationError", "TabError")):
        # Python may notice such a mistake only after the student's last line, and its message may name a line too.
        problem = re.sub(r"(?<=\bline )\d+", lambda number: str(own_number(int(number[0]))), problem)
    elif not start < line <= start + len(own):
        return f"Your code could not be used by the rest of the learner. Check what it returns. {problem}", ""
    number = own_number(line)
    return f"Line {number} of your code: {problem}", "".join(own[number - 1 : number]).strip()
