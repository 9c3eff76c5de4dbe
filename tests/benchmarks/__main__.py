import argparse
import os
import platform
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from threadpoolctl import threadpool_limits

PARTS = {
    "fitting": "fitting:against_peers",
    "cures": "cures:cures",
    "features": "many_features:many_features",
    "search": "search:search",
    "outside": "outside:outside_models",
    "capacity": "capacity:dragging",
    "strokes": "window:strokes",
    "threshold": "threshold:dragging",
    "processes": "processes:processes",
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Time the product beside its peers.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="by default a fresh one")
parser.add_argument("--beside", type=Path, help="another checkout, with its .venv, to compare the strokes with")
arguments = parser.parse_args()

if len(arguments.parts) == 1:
    with tempfile.TemporaryDirectory() as home:
        os.environ["OVERFIT_LAB_HOME"] = home
        part = resolve_name(f"tests.benchmarks.{PARTS[arguments.parts[0]]}")
        with threadpool_limits(1):
            part(arguments.seed, *[arguments.beside] * (arguments.parts == ["strokes"]))
else:
    print(f"Seed {arguments.seed}, {os.cpu_count()} cores, Python {platform.python_version()}.", flush=True)
    options = ["--seed", str(arguments.seed), *["--beside", str(arguments.beside)] * bool(arguments.beside)]
    for name in arguments.parts or PARTS:  # a process each, so that none inherits another's memory or caches
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name, *options], check=True)
