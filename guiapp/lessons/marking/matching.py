"""Puts the marks into a gradebook, once the lessons and the scale are known. A row in doubt is left as it is."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from guiapp.files.problems import Unclear, listed, quoted
from guiapp.lessons.marking.gradebook import Gradebook, Row
from guiapp.lessons.marking.grades import Grades, Student, rounded
from guiapp.lessons.marking.roster import Owners, Roster
from guiapp.session.text.phrases import counted


class MatchStatus(Enum):
    """The outcomes that need the marker most come first."""

    AMBIGUOUS = "Ambiguous"
    UNMATCHED = "Unmatched"
    MISSING = "Missing"
    CLOSED = "Left as it was"
    REMARKED = "Filled, with a note"
    FILLED = "Filled"


class Match(NamedTuple):
    outcome: MatchStatus
    student: Student | None
    row: Row | None = None
    reason: str = ""
    mark: str = ""
    feedback: str = ""
    """The mark and the feedback are as they go into the file."""

    @property
    def who(self) -> str:
        if self.student:
            return self.student.label
        return self.row.label if self.row else ""


@dataclass(frozen=True)
class Filling:
    book: Gradebook
    column: int
    points: float
    out_of: int
    matches: list[Match]
    """Every student and every row is here, the doubtful first."""

    @property
    def summary(self) -> str:
        filled = counted(sum(bool(match.mark) for match in self.matches), "mark")
        sentences = [
            f"The column {quoted(self.book.header[self.column])} gets {filled}.",
            f"Full marks ({self.out_of}) are scaled to {self.points:g} points.",
        ]
        if comments := sum(bool(match.feedback) for match in self.matches):
            sentences.append(f"The feedback column gets {counted(comments, 'comment')}.")
        return " ".join(sentences)

    def data(self) -> bytes:
        texts, feedback_column = {}, self.book.feedback_column(self.column)
        for match in self.matches:
            if match.row and match.mark:
                texts[match.row.line] = {self.column: match.mark}
                if match.feedback and feedback_column is not None:
                    texts[match.row.line][feedback_column] = match.feedback
        return self.book.with_cells(texts)


def fill(grades: Grades, book: Gradebook, column: int, points: float | None = None) -> Filling:
    """Match the class to the gradebook, or raise Unclear. `points` overrides the file's own scale."""
    if not grades.assigned:
        taken = ", ".join(f"{key} ({count})" for key, count in grades.started().most_common()) or "none"
        raise Unclear(f"Which lessons did you set? These were started, by this many students: {taken}.", (), "assigned")
    points = points or book.points(column)
    if not points:
        heading = quoted(book.header[column])
        raise Unclear(f"How many points is {heading} worth? {quoted(book.name)} does not settle that.", (), "points")

    roster, decimal_mark = Roster(book), book.decimal_mark()
    found = {student: roster.owners(student, grades.correction(student).identity) for student in grades.students}
    claims = Counter(row for owners in found.values() if owners.sure for row in owners.rows)
    matches = []
    for student, owners in found.items():
        if not owners.sure:
            matches.append(_doubt(student, owners))
            continue
        share = min(grades.total(student) / grades.full_marks(student), 1)
        mark = str(min(rounded(share * points), points)).replace(".", decimal_mark)
        for row in sorted(owners.rows):
            if claims[row] > 1:
                reason = f"{claims[row]} hand-ins fit the row of {quoted(row.label)}."
                matches.append(Match(MatchStatus.AMBIGUOUS, student, None, reason))
            else:
                matches.append(
                    _entered(Match(MatchStatus.FILLED, student, row, owners.remark, mark), grades, book, column)
                )

    settled = {match.row for match in matches}
    possible = {row for owners in found.values() for row in owners.rows}
    for row in roster.rows:
        if row in settled:
            continue
        if closed := book.why_closed(row, column):
            matches.append(Match(MatchStatus.CLOSED, None, row, closed))
        elif row in possible:
            matches.append(Match(MatchStatus.MISSING, None, row, "An ambiguous hand-in may be theirs."))
        else:
            matches.append(Match(MatchStatus.MISSING, None, row, "No hand-in was found."))
    matches.sort(key=lambda match: list(MatchStatus).index(match.outcome))
    return Filling(book, column, points, grades.out_of, matches)


def _doubt(student: Student, owners: Owners) -> Match:
    if not owners.rows:
        return Match(MatchStatus.UNMATCHED, student, None, owners.remark or "No row has this id, email or name.")
    reason = f"{owners.remark} It could be {listed([row.label for row in sorted(owners.rows)])}."
    return Match(MatchStatus.AMBIGUOUS, student, None, reason.strip())


def _entered(match: Match, grades: Grades, book: Gradebook, column: int) -> Match:
    """Complete a sure match with its feedback and its notes, or take its mark back if the row must stay as it is."""
    student, row = match.student, match.row
    assert student and row
    correction, status = grades.correction(student), row.status.lower()
    if closed := book.why_closed(row, column):
        return Match(MatchStatus.CLOSED, student, row, closed)
    if status.startswith("draft") and not correction.identity:
        reason = "It is a draft, which has not been submitted. To mark it anyway, name its student or its group."
        return Match(MatchStatus.CLOSED, student, row, reason)

    notes = [match.reason] if match.reason else []
    if status.endswith(" late"):
        notes.append("It was handed in late.")
    if not any(lesson.id in student.marks.passed for lesson in grades.lessons_of(student)):
        notes.append("It has no work on the lessons that count.")
    old = book.cell(row.line, column)
    if old not in ("", "-") and not _are_equal_numbers(old, match.mark):
        notes.append(f"It replaces {quoted(old)}.")
    feedback, feedback_column = "", book.feedback_column(column)
    if correction.comment and feedback_column is not None:
        feedback, old = book.as_feedback(correction.comment), book.cell(row.line, feedback_column)
        if old not in feedback and old not in correction.comment:
            notes.append(f"Your comment replaces the feedback “{old}”.")
    return Match(
        MatchStatus.REMARKED if notes else MatchStatus.FILLED, student, row, " ".join(notes), match.mark, feedback
    )


def _are_equal_numbers(first: str, second: str) -> bool:
    try:
        return float(first.replace(",", ".")) == float(second.replace(",", "."))
    except ValueError:
        return False
