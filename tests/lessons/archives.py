"""Downloads and gradebooks in the shapes that Canvas and Moodle give them."""

import io
import zipfile
from functools import cache

from guiapp.files.formats.records import encode
from tests.lessons.solved import solved, with_step

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Lab 1 (5501),Current Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\n"
    '"Lovelace, Ada",11,00123,ada@example.edu,A,-1.00,,80.00\n'
    '"Baker, Bob",12,s2041,bob@example.edu,A,4.50,,90.00\n'
    '"Chen, Wei",13,00125,wei1@example.edu,A,,,\n'
    '"Chen, Wei",14,00126,wei2@example.edu,B,,,\n'
    '"Student, Test",99,,5f3a,A,,,\n'
)
WORKSHEET = (
    '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 11","Ada Lovelace",ada@example.edu,Submitted,,100.00,Yes,-,"Two\nlines"\n'
    '"Participant 12","Bob Baker",bob@example.edu,Submitted,40.00,100.00,No,-,\n'
    '"Participant 13","Wei Chen",wei1@example.edu,"No submission",,100.00,Yes,-,\n'
)


@cache
def work(name, marks=3, words="Because."):
    """The file of a student with 2 or 3 marks in the first lesson."""
    hand_in = with_step(solved(name, "errors"), "errors", "paint", words=words)
    return encode(hand_in if marks == 3 else with_step(hand_in, "errors", "true", answer="1", passed=False))


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def download(folder, files):
    (path := folder / "submissions.zip").write_bytes(zipped(files))
    return path
