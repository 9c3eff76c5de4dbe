"""Grows a tree again after a few of its points have changed, with the same result as growing it afresh."""

import numpy as np

from guiapp.model.arrays import Bools, Floats, Ints
from guiapp.model.trees.grafting import Grafter, Stock
from guiapp.model.trees.growing import Builder, Choice, Frontier, Splits
from guiapp.model.trees.nodes import Rules, Tests

_MOST_POINTS, _MOST_GUESSES = 4000, 80
"""Past these, the time goes on points rather than levels, and a wrong guess costs more than a right one saves."""


def regrow(X: Floats, y: Bools, rules: Rules, stock: Stock | None) -> Stock:
    """The tree that `grow` gives, but for its ids. It comes sooner if the stock had most of these points."""
    builder = _Regrower(X, y, rules, stock)
    return builder.grafter.finish(builder.build())


class _Regrower(Builder):
    """Stops wherever a subtree can be grafted. That leaves the paths of the changed points, a node a level."""

    def __init__(self, X: Floats, y: Bools, rules: Rules, stock: Stock | None) -> None:
        super().__init__(X[None], y[None], rules)
        self.grafter = Grafter(self.X, self.y, rules, stock)

    def to_grow(self, choice: Choice, level: int, found: Bools | None) -> Bools:
        prints = self.grafter.prints(choice.members, choice.sizes, level)
        self.grafter.note(prints if found is None else prints[found])
        return super().to_grow(choice, level, found) & self.grafter.is_new(prints)

    def begin(self, roots: Frontier) -> list[Frontier]:
        """A level of slanted splits is slow however small. So guess that the old tests stand, which gives the points
        at every node on those paths, and split them all as one level."""
        if not (self.slanter and self.grafter.stock and self.m <= _MOST_POINTS):
            return [roots]
        old, hashes = self.grafter.stock.nodes, self.grafter.hashes
        first, stop = old.span
        leaf = first.take(old.descend(self.X, old.is_inner))
        # (old nodes, 2): the mix and the sum of hashes of the points that now reach each.
        by_leaf = np.zeros((2, stop[0]), dtype=np.uint64)
        np.add.at(by_leaf[0], leaf, self.singles.view(np.uint64))
        np.add.at(by_leaf[1], leaf, hashes)
        totals = old.totals(by_leaf.T)
        mixes, prints = totals[:, 0].astype(np.intp), self.grafter.at_level(totals[:, 1], old.level)
        changed = (prints != self.grafter.stock.prints) & self.may_split(mixes, self.scanner.points(mixes), old.level)
        changed[0] = True
        if len(guesses := changed.nonzero()[0]) > _MOST_GUESSES:
            return [roots]
        leaf = leaf.take(roots.order)
        inside = (leaf >= first[guesses, None]) & (leaf < stop[guesses, None])
        order = np.broadcast_to(roots.order, inside.shape)[inside]
        choice = self.choose(Frontier(0, np.arange(len(guesses)), mixes.take(guesses), order))
        rows = {each: row for row, each in enumerate(prints.take(guesses).tolist())}
        return self._accept(choice, rows, old.level.take(guesses) + 1, roots.order)

    def _accept(self, choice: Choice, rows: dict[int, int], below: Ints, order: Ints) -> list[Frontier]:
        """From the root down, keep the splits of the nodes that were guessed rightly. Returns what is left to grow.

        `rows` finds a guess by its print, `below` is the level of each one's children, and `order` is the root's.
        """
        splits, sizes, members, slanted, tests = choice
        prints = self.grafter.prints(members, sizes, below[:, None])
        grows = (self.may_split(splits.sides, sizes, below[:, None]) & self.grafter.is_new(prints)).tolist()
        found, children = (sizes.min(axis=1) >= self.rules.min_leaf).tolist(), prints.tolist()
        # By row, the id. The first loop also visits what it appends. `left_over` has (id, place in the flat `sizes`).
        ids, visits, left_over = {}, [(0, 0)], dict[int, list[tuple[int, int]]]()
        for row, node in visits:
            if not found[row]:
                continue
            ids[row] = node
            for side, child in enumerate((self.node_count, self.node_count + 1)):
                if grows[row][side] and children[row][side] in rows:
                    visits.append((rows[children[row][side]], child))
                elif grows[row][side]:  # without a maximum depth, levels below the root need not be told apart
                    level = 1 if self.rules.max_depth is None else int(below[row])
                    left_over.setdefault(level, []).append((child, 2 * row + side))
            self.node_count += 2

        kept = np.array(list(ids), dtype=np.intp)
        made = Splits._make(array[kept] for array in splits)
        self.splits.append(made._replace(ids=np.array(list(ids.values()), dtype=np.intp)))
        self.grafter.note(prints[kept])
        if won := [place for place, row in enumerate(slanted.tolist()) if row in ids]:
            nodes = np.array([ids[row] for row in slanted[won].tolist()])
            self.slanted.append((nodes, Tests._make(array[won] for array in tests)))

        ends = sizes.cumsum()

        def sorted_points(place: int) -> Ints:
            here = np.zeros(self.m, dtype=np.bool_)
            here[members[ends[place] - sizes.flat[place] : ends[place]]] = True
            return order[here.take(order)]

        frontiers = []
        for level, pairs in left_over.items():
            nodes, places = np.array(pairs).T
            points = np.concatenate([sorted_points(place) for place in places.tolist()])
            frontiers.append(Frontier(level, nodes, splits.sides.ravel()[places], points))
        return frontiers
