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
    "slow-strokes": "waits:slow_strokes",
    "jobs": "waits:long_jobs",
    "new-jobs": "waits:new_jobs",
    "picking": "waits:picking",
    "survey": "survey:survey",
    "threshold": "threshold:dragging",
    "processes": "processes:processes",
}
BESIDE_2_0_0 = ("slow-strokes", "jobs", "picking")

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Time the product beside its peers.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="by default a fresh one")
parser.add_argument("--beside", type=Path, help="a checkout of version 2.0.0, with its .venv")
arguments = parser.parse_args()
for name in arguments.parts:
    if name not in PARTS:
        parser.error(f"there is no part called {name}")
    if name in BESIDE_2_0_0 and not arguments.beside:
        parser.error(f"{name} needs --beside")

if len(arguments.parts) == 1:
    with tempfile.TemporaryDirectory() as home:
        os.environ["OVERFIT_LAB_HOME"] = home
        part = resolve_name(f"tests.benchmarks.{PARTS[arguments.parts[0]]}")
        with threadpool_limits(1):
            if arguments.parts[0] in BESIDE_2_0_0:
                part(arguments.seed, arguments.beside.resolve())
            else:
                part(arguments.seed)
else:
    print(f"Seed {arguments.seed}, {os.cpu_count()} cores, Python {platform.python_version()}.", flush=True)
    options, parts = ["--seed", str(arguments.seed)], [name for name in PARTS if name not in BESIDE_2_0_0]
    if arguments.beside:
        options, parts = [*options, "--beside", str(arguments.beside)], list(PARTS)
    for name in arguments.parts or parts:  # a process each, so that none inherits another's memory or caches
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name, *options], check=True)
