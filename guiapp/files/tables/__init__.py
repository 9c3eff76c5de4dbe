"""Tables in, points out: the one reader that the window and the command line share.

Reading has two steps. The first finds the rows and columns; the second turns a choice of columns into examples.

    table = read_table(path, sheet=None, encoding=None)     # or read_text(pasted); both also take header=
    try:
        data = labelled(table, Choice())                    # a clear file needs no choice
    except Unclear as doubt:                                # doubt.topic, doubt.question, doubt.candidates
        data = labelled(table, suggest(table))              # what a dialog starts from
    doubts, choice = settled(table.as_read(), Choice())     # every doubt at once, and a choice that works
    pairs = suggested_pairs(data)                           # the columns that separate the classes best
    validation = matching(read_table(other), data)          # the same columns and + class
    pair = numeric_pair(table, x=None, y=None)              # for regression

Only `FileProblem` and its subclass `Unclear` (guiapp.files.problems) are raised, besides a watcher's `Cancelled`.
Their text, and every name and note, is plain text. Every step calls `checkpoint`; run large files off the GUI thread.

`Unclear.topic` names the argument that answers it:
    "x", "y", "columns", "label", "positive", "decimal"   a field of `Choice`
    "sheet", "encoding", "header"                         an argument of `read_table`: read the file again with it
Where those three are in doubt, `read_table` gives its best guess and `table.doubts()` lists the questions. `labelled`
refuses such a table. A dialog, which shows the guesses, goes on with `table.as_read()`.
"""

from guiapp.files.tables.column import Column
from guiapp.files.tables.column_choice import ALL, Choice, suggest
from guiapp.files.tables.features import all_columns, offered_columns, words_of
from guiapp.files.tables.labelling import (
    Labelled,
    Pair,
    check_shape,
    labelled,
    matching,
    numeric_pair,
)
from guiapp.files.tables.reading import ENCODINGS, SUFFIXES, read_table, read_text
from guiapp.files.tables.suggesting import ColumnPair, settled, suggested_pairs
from guiapp.files.tables.table import RepeatedName, Table
from guiapp.files.tables.usable_rows import Skipped, skipped_summary
from guiapp.files.tables.writing import CSV_ENCODING, csv_text, points_csv

__all__ = [
    "ALL",
    "CSV_ENCODING",
    "ENCODINGS",
    "SUFFIXES",
    "Choice",
    "Column",
    "ColumnPair",
    "Labelled",
    "Pair",
    "RepeatedName",
    "Skipped",
    "Table",
    "all_columns",
    "check_shape",
    "csv_text",
    "labelled",
    "matching",
    "numeric_pair",
    "offered_columns",
    "points_csv",
    "read_table",
    "read_text",
    "settled",
    "skipped_summary",
    "suggest",
    "suggested_pairs",
    "words_of",
]
