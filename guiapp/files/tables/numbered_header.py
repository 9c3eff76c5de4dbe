"""Whether a first row that holds numbers is a header: 2019, 2020, ok, or the 0, 1, 2 that pandas writes."""

from itertools import pairwise
from typing import NamedTuple

from guiapp.files.tables.cells import LABEL_NAMES, class_key, is_missing, is_number, is_text, number, usual_pair


class _TopCell(NamedTuple):
    text: str
    below: list[str]

    @property
    def is_new(self) -> bool:
        return class_key(self.text) not in map(class_key, self.below)

    @property
    def differs_in_kind(self) -> bool:
        """Whether it is a word above numbers, or a number above words."""
        if is_number(self.text):
            return all(map(is_text, self.below))
        return is_text(self.text) and all(map(is_number, self.below))

    @property
    def is_over_classes(self) -> bool:
        classes = set(map(class_key, self.below))
        return len(classes) > 1 and (usual_pair(classes) is not None or 3 * len(classes) <= len(self.below))

    @property
    def stands_out(self) -> bool:
        """Whether it is a whole number above fractions, or far from the whole numbers below."""
        values = [int(cell) for cell in self.below if cell.removeprefix("-").isdecimal() and len(cell) < 100]
        if 2 * len(values) < len(self.below):
            return self.text.isdecimal()
        reach = 10 * (max(values) - min(values))
        return reach > 0 and not min(values) - reach <= number(self.text) <= max(values) + reach


def counts_from_zero(cells: list[str]) -> bool:
    names = [cell.strip() for cell in cells if cell.strip()]
    return len(names) > 2 and names == [str(count) for count in range(len(names))]


def _rises_evenly(cells: list[str]) -> bool:
    """Return whether the cells are whole numbers in equal steps, such as 400, 450, 500 or 2019, 2020."""
    if not all(cell.isdecimal() and len(cell) < 100 for cell in cells):
        return False
    steps = [after - before for before, after in pairwise(map(int, cells))]
    return steps == [1] or (len(steps) > 1 and 0 < min(steps) == max(steps))


def is_header(cells: list[str], later_rows: list[list[str]]) -> bool | None:
    """Return whether a row is a header, or None if the user must say.

    Headings that only a header has settle it. Otherwise three signs make a header, and two leave a doubt.
    So does one sign, if the row is also one that examples seldom give.
    """
    tops = [
        _TopCell(cell.strip(), below)
        for at, cell in enumerate(cells)
        if (below := [row[at].strip() for row in later_rows if at < len(row) and not is_missing(row[at])])
    ]
    if not any(is_number(top.text) for top in tops):
        return False
    new_words = [top for top in tops if is_text(top.text) and top.is_new]
    new_numbers = [top for top in tops if is_number(top.text) and top.is_new and not top.is_over_classes]
    if any(class_key(top.text) in ("class", "label") for top in new_words):
        return True
    if counts_from_zero(cells) and (not cells[0].strip() or (tops[-1].is_new and tops[-1].is_over_classes)):
        return True  # pandas numbers its columns, and gives its row numbers no heading.

    others = [top.text for top in tops if top.text and top not in new_words]
    counting = [str(count) for count in range(len(others) + 1)]
    names_the_class = any(class_key(top.text) in LABEL_NAMES for top in new_words)
    counts_columns = len(others) > 1 and others in (counting[:-1], counting[1:])
    signs = [
        *(top.differs_in_kind for top in tops),
        names_the_class,
        any(top.is_new and top.is_over_classes for top in (*new_words, tops[-1])),
        any(top.stands_out for top in new_numbers),
        counts_columns,
        len(new_numbers) > 1 and all(1800 <= number(top.text) <= 2200 for top in new_numbers),  # They are years.
    ]
    # A row such as Ann, 1, 2 rises evenly, but that is its one sign and must not count twice.
    is_series = counts_from_zero(cells) or (_rises_evenly(others) and not counts_columns)
    is_unusual = names_the_class or is_series or any(top.differs_in_kind for top in new_words)
    if signs.count(True) == 2 or (signs.count(True) == 1 and is_unusual):
        return None
    return signs.count(True) > 2
