"""A dotted path names a value in a Document, such as "data.noise" or "compare.entries.0.learner".

Controls, lesson scenes and command-line options all change the document this way.
"""

from typing import Any, TypeVar

from guiapp.model.settings import Setting, Settings, settings_of

Record = TypeVar("Record")


class State(Settings, frozen=True):
    """A State is a part of the document in which changing one field can have consequences for others."""

    def changing(self, field: str, value: Any) -> Any:
        return self.but(**{field: value})


def get(record: Any, path: str) -> Any:
    """Return the value at a path, or raise LookupError."""
    for name in path.split(".") if path else ():
        if isinstance(record, tuple) and name.isdecimal():
            record = record[int(name)]
        elif name in getattr(record, "__struct_fields__", ()):
            record = getattr(record, name)
        else:
            raise LookupError(f"there is no {name!r} in {path!r}")
    return record


def put(record: Record, path: str, value: Any) -> Record:
    """Return a copy with the value at a path replaced, and with the consequences of that."""
    name, _, rest = path.partition(".")
    old = get(record, name)
    new = put(old, rest, value) if rest else value
    if new is old or new == old:
        return record
    if isinstance(record, tuple):
        return (*record[: int(name)], new, *record[int(name) + 1 :])  # type: ignore[return-value]
    if isinstance(record, State):
        return record.changing(name, new)
    return record.but(**{name: new})  # type: ignore[attr-defined]


def setting_at(record: Any, path: str) -> Setting:
    """Return what is declared about the field at a path, or raise LookupError."""
    owner, _, name = path.rpartition(".")
    return settings_of(get(record, owner).__class__)[name]
