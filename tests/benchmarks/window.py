"""From a mouse event to the picture on screen, in the whole window."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.measure import ms, row, table

ROOT = Path(__file__).parents[2]
VENV_PYTHON = ".venv/Scripts/python.exe" if sys.platform == "win32" else ".venv/bin/python"

# It runs in a checkout of any version, on that checkout's own code.
STROKES = """
import json, os, sys
from guiapp.model import *
from tests.benchmarks.bench import Bench, quiet, scene
bench, times = Bench(), []
for learner, m in json.loads(sys.argv[2]):
    bench.load(scene(int(sys.argv[1]), data__examples=m - 60, classify__learner=globals()[learner]()))
    times.append(bench.stroke(bench.page.plane, int(sys.argv[3])))
    quiet()
print(json.dumps(times), flush=True)
os._exit(0)
"""


def output_of(program, checkout, *arguments, **environment):
    """Run a program on a checkout's own code, and return the JSON that it prints."""
    python = sys.executable if checkout == ROOT else checkout / VENV_PYTHON
    command = [python, "-c", program, *map(json.dumps, arguments)]
    return json.loads(subprocess.check_output(command, cwd=checkout, env=os.environ | environment))


def stroke_times(checkouts, cases, seed, turns=3, moves=60):
    """For each checkout, the median time of a move in each case of (learner's class, points). They take turns."""
    times = {checkout: [[] for _ in cases] for checkout in checkouts}
    for turn in range(turns):
        for checkout, so_far in times.items():
            for old, new in zip(so_far, output_of(STROKES, checkout, seed + turn, cases, moves), strict=True):
                old += new
    return [list(map(median, each)) for each in times.values()]


def strokes(seed):
    kinds = "Box", "Polynomial", "AxisTree", "ObliqueTree", "NearestNeighbours", "NaiveBayes"
    cases = [(kind, m) for m in (300, 2000) for kind in kinds]
    table("A stroke's median", "Learner", "Points", "Time")
    for case, taken in zip(cases, *stroke_times([ROOT], cases, seed), strict=True):
        row(*case, ms(taken))
