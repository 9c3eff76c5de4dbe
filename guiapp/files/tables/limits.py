"""How large a table may be."""

from guiapp.files.problems import FileProblem

MAX_ROWS = 1_000_000
MAX_BYTES = 200_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 1_000
MAX_WORDS = 20  # of a column that becomes yes/no features
MAX_LINES = 4 * MAX_ROWS  # empty lines and comments included
MAX_LINE_LENGTH = 1_000_000
MAX_SHEET_CELLS = 20_000_000  # empty cells between the first and the last included
MAX_KEPT_CELLS = 8_000_000  # of the columns that are kept, so that others can be chosen without the file
HEAD_ROWS = 400  # the rows that decide the layout


def too_many_rows() -> FileProblem:
    return FileProblem(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def check_size(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise FileProblem(f"{what} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
