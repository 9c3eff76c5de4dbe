"""Whatever the bytes, the reader gives a table or a message."""

import io
import os
import random
import signal
import subprocess
import sys
import zipfile

import pytest

from guiapp.files.problems import FileProblem
from guiapp.files.tables import labelled, numeric_pair, read_table, read_text, suggest
from guiapp.files.tables.limits import MAX_BYTES, MAX_ROWS
from guiapp.model.progress import Cancelled, watched

CELLS = [["x", "y", "class"], [0.5, 2, "yes"], [1.5, 3, "no"], [2.5, 4, "yes"]]
TEXTS = {
    "csv": 'Title\n,x,"y, z",class\n0,0.5,2,yes\n1,NA,3,no\n# note\n2,"1,234.5",4,no\n',
    "semicolons": "x;y;class\r\n0,5;2;+\r\n1,5;3;−\r\n",
    "spaces": '# x y class\n 0.5  2 "a b"\n 1.5  3 c\n',
    "arff": "@relation r\n@attribute 'x' real\n@attribute y real\n@attribute c {1,0}\n@data\n0.5,2,1\n?,3,0\n1,4,'0'\n",
    "keel": "@relation r\n@attribute x real[0,1]\n@attribute y real\n@attribute c{1,0}\n@outputs c\n@data\n0.5, 2, 1\n",
    "orange": "c\tx\ty\n+ -\tcontinuous\tc\nclass\t\t\n+\t0.5\t2\n-\t1.5\t3\n",
    "libsvm": "+1 1:0.5 2:2\n-1 2:3\n",
    "export": 'x,y,"label (1 = a, 0 = b)",role\r\n0.5,2.0,1,training\r\n1.5,3.0,0,validation\r\n',
}


def spoilt(data, count):
    """Seeded truncations, deletions and changes of `data`."""
    chance = random.Random(0)
    for index in range(count):
        changed = bytearray(data[: chance.randrange(len(data))] if index % 4 == 0 else data)
        for _ in range(index % 4):
            at = chance.randrange(len(changed) + 1)
            new = bytes([chance.choice([chance.randrange(256), *b"\n\n,;\t \"'#@:0"])])
            changed[at : at + chance.choice([0, 1, 1, 6])] = chance.choice([new, new, b""])
        yield bytes(changed)


def outcome(path):
    try:
        table = read_table(path)
        choice = suggest(table)
        numeric_pair(table, choice.x, choice.y)
        data = labelled(table, choice)
        assert len(data.y) + len(data.skipped) == table.row_count
        labelled(table)
    except FileProblem as problem:
        assert 0 < len(str(problem)) < 500
        return "message"
    return "read"


@pytest.mark.parametrize("form", TEXTS)
def test_spoilt_text(form, saved):
    assert "message" in {outcome(saved(data)) for data in spoilt(TEXTS[form].encode(), 120)}


@pytest.mark.parametrize("member", ["xl/worksheets/sheet1.xml", "content.xml"])
def test_spoilt_workbooks(member, saved, xlsx, ods):
    whole = ods(CELLS) if member == "content.xml" else xlsx({"Fruit": CELLS})
    outcomes = {outcome(saved(data)) for data in spoilt(whole, 8)}
    with zipfile.ZipFile(io.BytesIO(whole)) as original:
        for inside in spoilt(original.read(member), 8):
            stream = io.BytesIO()
            with zipfile.ZipFile(stream, "w") as archive:
                for name in original.namelist():
                    archive.writestr(name, inside if name == member else original.read(name))
            outcomes.add(outcome(saved(stream.getvalue())))
    assert "message" in outcomes


def test_things_that_are_not_tables(saved, tmp_path):
    for path, cause in [
        (tmp_path / "gone.csv", "does not exist"),
        (tmp_path / "nul\0.csv", "does not exist"),
        (tmp_path, "is a folder"),
        (saved(b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(2000), "picture"), "neither text nor a workbook"),
        (saved(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "old.xls"), "damaged"),
    ]:
        with pytest.raises(FileProblem, match=cause):
            read_table(path)


def test_limits_are_named(saved, xlsx, ods):
    large = saved("")
    with large.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    bomb = bytearray(xlsx({"Fruit": CELLS}))
    at = bomb.index(b"PK\x01\x02") + 24  # the first member's unpacked size
    bomb[at : at + 4] = (MAX_BYTES + 1).to_bytes(4, "little")
    for path, limit in [
        (large, "200 MB"),
        (saved(bytes(bomb), "bomb.xlsx"), "Unpacked.*200 MB"),
        (saved("1,2,+\n" * (2 * MAX_ROWS), "long.csv"), "1,000,000 rows"),
        (saved(xlsx({"Fruit": CELLS}, XFD1048576=1), "sparse.xlsx"), "stray cell"),
        (saved(ods(CELLS[1:2], repeat=MAX_ROWS + 1000), "long.ods"), "1,000,000 rows"),
        (saved("1," * 6000, "wide.csv"), "5,000 columns"),
        (saved("1," * 600_000, "line.csv"), "1,000,000 characters"),
    ]:
        with pytest.raises(FileProblem, match=limit):
            read_table(path)


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setattr("guiapp.files.tables.table.MAX_ROWS", 5)
    assert read_text("x,y,c\n" + "1,2,+\n\n" * 5).row_count == 5
    with pytest.raises(FileProblem, match="rows"):
        read_text("x,y,c\n" + "1,2,+\n" * 6)


def test_reading_shows_progress_and_can_be_cancelled(saved, xlsx):
    shares = []
    with watched(shares.append):
        read_text("1.5,2.5,+\n" * 40_000)
    known = [share for share in shares if share is not None]
    assert known == sorted(known) and len(set(known)) > 5

    def cancel(done):
        raise Cancelled

    for content in ("1,2,+\n", xlsx({"Fruit": CELLS})):
        with watched(cancel), pytest.raises(Cancelled):
            read_table(saved(content))


READING_A_WORKBOOK = """
import subprocess, sys
from pathlib import Path
from guiapp.files.tables import workbook

class Announced(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__(command, **options | {"stderr": sys.stdout})
        print(self.pid, flush=True)

subprocess.Popen = Announced
with workbook.open_sheet(Path(sys.argv[1]), None, zipped=False):
    pass
"""


@pytest.mark.skipif(sys.platform == "win32", reason="A named pipe stands for a workbook that takes for ever.")
def test_the_reader_of_a_workbook_does_not_outlive_a_killed_program(tmp_path):
    os.mkfifo(endless := tmp_path / "endless.xlsx")
    with subprocess.Popen([sys.executable, "-c", READING_A_WORKBOOK, endless], stdout=subprocess.PIPE) as program:
        reader = int(program.stdout.readline())
        program.kill()
        try:
            output, _ = program.communicate(timeout=15)  # The pipe closes only when the reader has ended too.
        except subprocess.TimeoutExpired:
            os.kill(reader, signal.SIGKILL)
            raise
    assert not output
