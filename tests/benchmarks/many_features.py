"""Trees and forests on 2,000 rows of 10 features, beside scikit-learn. Each case gives (ours, theirs)."""

from functools import partial
from statistics import geometric_mean

from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from guiapp.model import AxisTree, Forest, world
from tests.benchmarks import choosing
from tests.benchmarks.measure import CASES, ms, race, row, table, verdict


def full_tree(source, m, seed):
    X, y = source.sample(m, seed)
    return lambda: AxisTree().fit(X, y), lambda: DecisionTreeClassifier(criterion="entropy").fit(X, y)


def forest(source, m, seed, features):
    X, y = source.sample(m, seed)
    peer = RandomForestClassifier(100, criterion="entropy", max_features=features)
    return lambda: Forest(features=features).fit(X, y), lambda: peer.fit(X, y)


CONTESTS = [
    ("Full tree", full_tree, 2),
    ("Forest of 100, every feature", partial(forest, features=None), 2),
    ("Forest of 100, 3 features at a node", partial(forest, features=3), 2),
    ("5-fold curve over every depth", choosing.every_depth, 20),
]


def many_features(seed):
    table("2,000 rows of 10 features beside scikit-learn", "Work", "Time", "Times faster: mean (worst)", "Target", "")
    worlds = [world(name, noise, useless=8) for name, noise in CASES]
    for title, contest, target in CONTESTS:
        times = [race(*contest(source, 2000, seed), budget=0.5) for source in worlds]
        ratios = [theirs / ours for ours, theirs in times]
        typical, time = geometric_mean(ratios), geometric_mean(ours for ours, _ in times)
        row(title, ms(time), f"{typical:.1f}× ({min(ratios):.1f}×)", f"{target}×", verdict(typical >= target))
