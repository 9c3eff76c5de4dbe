"""Finds the hand-ins in a folder or a ZIP archive. Archives are read in memory, and their names are only ever text."""

import hashlib
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from guiapp.files.formats.envelope import START, Contents
from guiapp.files.importing.opening import storable
from guiapp.files.problems import FileProblem, quoted
from guiapp.files.storage.disk import need_file, read_bytes, reading
from guiapp.lessons.marking.accounts import Account, account_in
from guiapp.lessons.marking.marking_file import FILE_NAME
from guiapp.lessons.work.hand_in import MOST_BYTES, SUFFIX, HandIn, is_hand_in, load_hand_in
from guiapp.model.progress import checkpoint

MOST_FILES = 20_000
MOST_ARCHIVE_BYTES = 2_000_000_000
MOST_UNPACKED_BYTES = 500_000_000
"""This limits all that is unpacked. Files that are not hand-ins never are."""
MOST_INNER_FILES = 200
"""This limits an archive within the archive, which is one student's upload."""
ARCHIVE = ".zip"
_BYSTANDERS = (".html", ".csv", ".toml", FILE_NAME)
"""Reports, marks and lessons belong in the folder, and are passed over in silence."""
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1


class Submission(NamedTuple):
    hand_in: HandIn
    file: str
    account: Account | None
    digest: str
    """This is a digest of the file's bytes."""


class Submissions(NamedTuple):
    found: list[Submission]
    problems: list[str]
    """There is a sentence for each file that cannot be marked."""


class _OverLimit(FileProblem):
    """This stops the whole reading, where any other problem costs one file."""


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except FileProblem:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
        raise FileProblem(f"{quoted(name)} is damaged, so it cannot be unpacked.") from None


class _Member:
    """A member is a file in an archive."""

    def __init__(self, archive: ZipFile, info: ZipInfo) -> None:
        self._archive, self._info = archive, info
        self.place = info.filename.replace("\\", "/")
        if not info.flag_bits & _UTF8_FLAG:  # many programs write UTF-8 without saying so
            with suppress(UnicodeError):
                self.place = self.place.encode("cp437").decode()
        self.name, self.size = PurePosixPath(self.place).name, info.file_size

    def start(self) -> Contents:
        """Read enough to tell what it is. A name that already says so spares the unpacking."""
        named = Contents(self.name, b"")
        return named if is_hand_in(named) else self._read(START)

    def whole(self) -> Contents:
        if self.size > MOST_BYTES:
            raise FileProblem(f"{quoted(self.name)} is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
        return self._read(self.size + 1)

    def _read(self, most: int) -> Contents:
        if self._info.flag_bits & _PASSWORD_FLAG:
            raise FileProblem(f"{quoted(self.name)} is locked with a password. Unpack it first.")
        if self._info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack with no bound on memory
            raise FileProblem(f"{quoted(self.name)} is compressed in an unusual way. Unpack it first.")
        with self._archive.open(self._info) as file:
            return Contents(self.name, file.read(most))


def _is_hidden(place: str) -> bool:
    for name in place.split("/"):
        if name == "__MACOSX" or name.startswith("._"):
            return True
        # Moodle writes a full stop for a student who has no first name.
        if name.startswith(".") and name.strip(".") and not account_in(name):
            return True
    return False


@dataclass
class _Reader:
    source: str
    hand_ins: list[Submission] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    unpacked: int = 0

    def need_room(self, files: int = 0, size: int = 0) -> None:
        if len(self.files) + files > MOST_FILES:
            raise _OverLimit(f"{quoted(self.source)} holds more than {MOST_FILES:,} files, which is the limit.")
        if self.unpacked + size > MOST_UNPACKED_BYTES:
            most = f"{MOST_UNPACKED_BYTES // 1_000_000} MB"
            raise _OverLimit(f"The hand-ins in {quoted(self.source)} unpack to more than {most}, which is the limit.")

    def folder(self, folder: Path) -> None:
        places = {}
        with reading(folder):
            for count, path in enumerate(folder.rglob("*"), 1):
                checkpoint()
                self.need_room(files=count)
                if not path.is_dir():
                    places[storable(path.relative_to(folder).as_posix())] = path
        for place in sorted(places):
            if not _is_hidden(place):
                self._file(places[place], place, depth=0)

    def archive(self, path: Path | _Member, within: str, depth: int) -> None:
        """Read an archive. `depth` counts the archives around it."""
        if isinstance(path, Path):
            with reading(path):
                need_file(path)
                if path.stat().st_size > MOST_ARCHIVE_BYTES:
                    most = f"{MOST_ARCHIVE_BYTES // 10**9} GB"
                    raise FileProblem(f"{quoted(path.name)} is larger than the limit of {most}.")
        with _unpacking(path.name):
            archive = ZipFile(path if isinstance(path, Path) else io.BytesIO(path.whole().data))
        with archive:
            infos = archive.infolist()
            size = sum(self._size(each.file_size) for each in infos if each.filename.lower().endswith(SUFFIX))
            if depth and (len(infos) > MOST_INNER_FILES or size > MOST_BYTES):
                limits = f"{MOST_INNER_FILES} files and {MOST_BYTES // 1_000_000} MB of hand-ins"
                raise FileProblem(f"{quoted(path.name)} is over the limit for one student, which is {limits}.")
            self.need_room(len(infos), size)
            for member in sorted((_Member(archive, each) for each in infos), key=lambda each: each.place):
                if not (member.place.endswith("/") or _is_hidden(member.place)):
                    self._file(member, within + member.place, depth + 1)

    @staticmethod
    def _size(size: int) -> int:
        """Return the bytes that a file will take. One that is too large is refused unread."""
        return size if size <= MOST_BYTES else 0

    def _file(self, path: Path | _Member, place: str, depth: int) -> None:
        checkpoint()
        self.files.append(place)
        if path.name.lower().endswith(_BYSTANDERS):
            return
        try:
            with _unpacking(path.name):
                is_archive = PurePosixPath(path.name).suffix.lower() == ARCHIVE and depth < 2
                if not (is_archive or is_hand_in(path if isinstance(path, Path) else path.start())):
                    raise FileProblem(f"{quoted(path.name)} is not a hand-in.")
                if isinstance(path, _Member):
                    self.unpacked += self._size(path.size)
                    self.need_room()
                if is_archive:
                    self.archive(path, f"{place}/", depth)
                else:
                    file = Contents(path.name, read_bytes(path, MOST_BYTES)) if isinstance(path, Path) else path.whole()
                    digest = hashlib.sha256(file.data).hexdigest()
                    self.hand_ins.append(Submission(load_hand_in(file), place, None, digest))
        except _OverLimit:
            raise
        except FileProblem as problem:
            folder = place.rpartition("/")[0]
            self.problems.append(storable(f"{problem} It is in {quoted(folder)}." if folder else str(problem)))


def read_submissions(source: Path) -> Submissions:
    reader = _Reader(source.name or str(source))
    with reading(source):
        is_folder, exists = source.is_dir(), source.exists()
    if is_folder:
        reader.folder(source)
    elif exists and source.suffix.lower() != ARCHIVE:
        raise FileProblem(f"{quoted(reader.source)} is not a folder or a ZIP archive. Name the folder that holds it.")
    else:
        reader.archive(source, "", depth=0)
    accounts = {file: account for file in reader.files if (account := account_in(file))}
    if 2 * sum(each.file in accounts for each in reader.hand_ins) < len(reader.hand_ins):
        # Among ordinary names, one with two numbers in it only happens to look like Canvas's.
        accounts = {file: account for file, account in accounts.items() if account.system != "Canvas"}
    found = [each._replace(account=accounts.get(each.file)) for each in reader.hand_ins]
    handed_in = {each.account.id for each in found if each.account}
    empty = {account.id: account for account in accounts.values() if account.id not in handed_in}
    reader.problems += [
        f"The {each.system} upload of {quoted(each.name)} ({each.id}) holds no hand-in that opens."
        for each in empty.values()
    ]
    if not found and not reader.problems:
        raise FileProblem(f"There is no hand-in ({SUFFIX}) in {quoted(reader.source)}.")
    return Submissions(found, reader.problems)
