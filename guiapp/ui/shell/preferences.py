"""What the window remembers between runs. A damaged or unwritable file only means the defaults."""

from contextlib import suppress

import msgspec

from guiapp.files.storage.places import home_folder, own_path


class Preferences(msgspec.Struct):
    theme: str = "light"
    geometry: bytes = b""
    splitters: dict[str, bytes] = {}


def load_preferences() -> Preferences:
    try:
        return msgspec.json.decode(own_path("preferences.json").read_bytes(), type=Preferences)
    except (OSError, ValueError, RecursionError):
        return Preferences()


def save_preferences(preferences: Preferences) -> None:
    with suppress(OSError):
        home_folder().mkdir(parents=True, exist_ok=True)
        own_path("preferences.json").write_bytes(msgspec.json.encode(preferences))
