"""Each of these learners spends a long time in one call of a C library, where it meets no checkpoint."""

from guiapp.model import SupportVectors, world
from guiapp.model.core.registry import learner_kind
from guiapp.model.outside import learner_file
from guiapp.model.outside.objects import savable_learner

WORLD = world("disc", 0.3)

ENDLESS = """
import itertools, os, subprocess, sys
def fit(X, y):
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(30)"], stderr=2)
    os.write(2, b"spinning\\n")
    max(itertools.count())
"""

SLOW_LEARNERS = ("svm", "svm with a huge C", "classifier", "pipeline", "endless C call")


def slow_learner(name):
    """Return a learner, and a number of examples that makes it slow."""
    if name == "svm":
        return SupportVectors(), 56_000
    if name == "svm with a huge C":
        return SupportVectors(c=1e12), 300
    if name == "classifier":
        return learner_kind("sklearn.svm.SVC")(), 56_000
    if name == "pipeline":
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import MinMaxScaler
        from sklearn.svm import SVC

        return savable_learner(make_pipeline(MinMaxScaler(), SVC())), 56_000
    learner_file.allow(ENDLESS)
    return learner_kind("endless.py")().but(source=ENDLESS), 40
