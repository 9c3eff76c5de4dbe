"""Timing, and printing rows of Markdown."""

import time
from statistics import median

CASES = [(name, noise) for name in ("disc", "spiral", "moons") for noise in (0.0, 0.15)]
"""Worlds and label noise."""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(ours, theirs, budget=1.0):
    """Median seconds of each, taking turns so that a busy moment costs both alike."""
    first = seconds(ours), seconds(theirs)
    rounds = min(25, int(budget / sum(first)))
    turns = [(seconds(ours), seconds(theirs)) for _ in range(rounds)] or [first]
    return tuple(map(median, zip(*turns, strict=True)))


def ms(time_taken):
    return f"{1000 * time_taken:,.{1 if time_taken < 0.01 else 0}f} ms"


def verdict(met):
    return "met" if met else "**missed**"


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
