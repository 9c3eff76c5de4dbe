import argparse
import os
import platform
import secrets
import tempfile
from pkgutil import resolve_name

import numpy  # noqa: F401  (loaded so that its thread pool can be limited)
from threadpoolctl import threadpool_limits

PARTS = {
    "fitting": "fitting:against_peers",
    "oblique": "fitting:oblique_quality",
    "processes": "processes:processes",
    "latency": "window:latency",
    "stalls": "window:stalls",
    "endurance": "window:endurance",
    "scaling": "scaling:scaling",
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Time the product beside its peers.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="by default a fresh one")
arguments = parser.parse_args()

print(f"Seed {arguments.seed}. {platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
with tempfile.TemporaryDirectory() as home:
    os.environ["OVERFIT_LAB_HOME"] = home
    for name in arguments.parts or PARTS:
        part = resolve_name(f"tests.benchmarks.{PARTS[name]}")
        with threadpool_limits(1):
            part(arguments.seed)
