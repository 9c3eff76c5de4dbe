"""The perceptron and gradient descent, beside scikit-learn and beside a stroke with a tree."""

import warnings
from functools import partial
from statistics import median

from PySide6.QtCore import QPointF
from sklearn import linear_model
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from guiapp.model import Logistic, NaiveBayes, Network, Perceptron, SupportVectors, world
from tests.benchmarks.bench import Bench, quiet, scene
from tests.benchmarks.measure import ms, race, row, table, verdict


def perceptron_peer(X, y):
    """It cannot stop at a clean pass, so it is told how many passes ours made."""
    return linear_model.Perceptron(shuffle=False, tol=None, max_iter=Perceptron().fit(X, y).last)


def descent_peer(X, y, batch=None):
    """A network with no hidden layer is logistic regression."""
    settings = {"solver": "sgd", "alpha": 0, "learning_rate_init": 0.5, "momentum": 0, "n_iter_no_change": 200}
    return MLPClassifier((), batch_size=batch or len(y), shuffle=bool(batch), max_iter=200, **settings)


CONTESTS = [
    ("Perceptron, separable", Perceptron(), perceptron_peer, 0.0),
    ("Perceptron, 100 epochs on noise", Perceptron(), perceptron_peer, 0.15),
    ("Logistic, 200 epochs", Logistic(), descent_peer, 0.15),
    ("Logistic, batches of 32", Logistic(batch=32), partial(descent_peer, batch=32), 0.15),
]
ACTIVITIES = [
    ("Perceptron", {"classify__learner": Perceptron()}, None),
    ("Logistic", {"classify__learner": Logistic()}, "classify.learner.learning_rate"),
    ("Network", {"classify__learner": Network()}, None),
    ("Network's weights", {"classify__learner": Network(), "classify__activity": "weights"}, None),
    ("Line", {"page": "regression", "regression__activity": "descend"}, "regression.descent.learning_rate"),
]
STROKES = [
    ("Naive Bayes", {"classify__learner": NaiveBayes()}),
    ("Grid search", {"classify__learner": SupportVectors(), "classify__activity": "grid"}),
]


def fitting(seed):
    warnings.filterwarnings("ignore", "Stochastic Optimizer")
    table("The search beside scikit-learn", "Work", "Points", "Time", "Times faster", "Target", "")
    for title, learner, peer_for, noise in CONTESTS:
        for m in (200, 2000):
            X, y = world("diagonal", noise).sample(m, seed)
            peer = make_pipeline(StandardScaler(), peer_for(X, y))
            ours, theirs = race(partial(learner.fit, X, y), partial(peer.fit, X, y), budget=0.5)
            row(title, m, ms(ours), f"{theirs / ours:.1f}×", "2×", verdict(theirs >= 2 * ours))


def moves(seed):
    bench = Bench()
    table("A move at 300 points", "Move", "Time", "Beside a stroke with a tree", "At most", "")

    def compare(title, times):
        quiet()
        bench.load(scene(seed, data__examples=240))
        time, tree = median(times), median(bench.stroke(bench.page.plane))
        row(title, ms(time), f"{time / tree:.1f}×", "2×", verdict(time <= 2 * tree))

    for title, changes, rate in ACTIVITIES:
        document = scene(seed, regression__examples=300, **changes)
        bench.load(document)
        bench.click("first")
        compare(f"{title}: a step", bench.paced([bench.find("forward").click] * 40))
        if rate:
            bench.load(document)
            track = bench.find(rate).track
            compare(f"{title}: the rate", bench.dragged(track, [QPointF(x, 5) for x in range(7, track.width(), 4)]))

    bench.load(scene(seed, classify__learner=Network()))
    bench.unfold()
    track = bench.find("classify.learner.learning_rate").track
    compare("Network: the rate", bench.dragged(track, [QPointF(x, 5) for x in range(7, track.width(), 12)]))
    for title, changes in STROKES:
        bench.load(scene(seed, data__examples=240, **changes))
        compare(f"{title}: a stroke", bench.stroke(bench.page.plane))


def search(seed):
    fitting(seed)
    moves(seed)
