import os

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The tests run side by side, so threads of BLAS would only wait for each other. The program also uses just one.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
threadpool_limits(1, "blas")
os.environ["OVERFIT_LAB_CORES"] = "1"  # A test that needs more cores asks for them.

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture
def fixed_lessons(monkeypatch):
    """Ships the lessons of 1.0.2, which never change, so that tests of the machinery outlast any rewriting."""
    from guiapp.lessons.catalogue import library

    monkeypatch.setattr(library, "FOLDER", library.FOLDER / "1.0.2")
    library.shipped.cache_clear()
    yield
    library.shipped.cache_clear()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real preferences and autosaves."""
    folder = tmp_path_factory.mktemp("hôme folder")
    monkeypatch.setenv("OVERFIT_LAB_HOME", str(folder))
    return folder
