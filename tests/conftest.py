import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real preferences and autosaves."""
    folder = tmp_path_factory.mktemp("hôme folder")
    monkeypatch.setenv("OVERFIT_LAB_HOME", str(folder))
    return folder
