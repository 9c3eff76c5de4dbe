"""Names the files that are often taken for tables, and says how to get the table out of them."""

import re
from collections.abc import Sequence

from guiapp.files.problems import FileProblem

_UNPACK, _SAVE = "Unpack it, and open the table inside.", "Save the table as CSV."
SIGNATURE_BYTES = 32
_SIGNATURES = (
    (rb"\x1f\x8b", "compressed with gzip", _UNPACK),
    (rb"BZh\d1AY&SY", "compressed with bzip2", _UNPACK),
    (rb"\xfd7zXZ", "compressed with xz", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "compressed with Zstandard", _UNPACK),
    (rb"7z\xbc\xaf|Rar!\x1a", "an archive", _UNPACK),
    (rb"\x93NUMPY", "a NumPy array", _SAVE),
    (rb"MATLAB \d\.\d MAT-file", "MATLAB data", _SAVE),
    (rb"\x89HDF", "HDF5 data", _SAVE),
    (rb"PAR1\x15", "Parquet data", _SAVE),
    (rb"ARROW1\0", "Arrow or Feather data", _SAVE),
    (rb"\x80[\x02-\x05]", "a Python pickle", _SAVE),
    (rb"RD[AX][23]\n|X\n\0\0\0", "R data", _SAVE),
    (rb"\$FL[23]@", "SPSS data", _SAVE),
    (rb"<stata_dta>", "Stata data", _SAVE),
    (rb"SQLite format 3\0", "an SQLite database", _SAVE),
    (rb"%PDF-", "a PDF document", _SAVE),
    (rb"\{\\rtf", "an RTF document", _SAVE),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _SAVE),
)


def _refusal(kind: str, advice: str) -> FileProblem:
    return FileProblem(
        f"The file is {kind}, so it is neither text nor a workbook that can be read as a table. {advice}"
    )


def refuse_by_signature(start: bytes) -> None:
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, start):
            raise _refusal(kind, advice)


def refuse_by_members(names: Sequence[str]) -> None:
    """Refuse a ZIP file unless the names of its members show that it is a workbook."""
    if any(name.lower().startswith("xl/") or name == "content.xml" for name in names):
        return
    if names and all(name.endswith(".npy") for name in names):
        raise _refusal("a set of NumPy arrays (.npz)", _SAVE)
    for folder, kind in (("word/", "a Word document"), ("ppt/", "a presentation"), ("Index/", "an Apple document")):
        if any(name.startswith(folder) for name in names):
            raise _refusal(kind, _SAVE)
    raise _refusal("a ZIP archive", _UNPACK)
