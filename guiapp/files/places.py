"""Where the program keeps its own files."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """Holds preferences, autosaves and lesson progress. It may not exist yet."""
    return Path(os.environ.get("OVERFIT_LAB_HOME") or platformdirs.user_data_dir("overfit-lab", appauthor=False))
