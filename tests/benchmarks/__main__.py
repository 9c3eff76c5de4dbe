import argparse
import os
import platform
import secrets
import subprocess
import sys
import tempfile
from pkgutil import resolve_name

from threadpoolctl import threadpool_limits

PARTS = {
    "fitting": "fitting:against_peers",
    "oblique": "fitting:oblique_quality",
    "processes": "processes:processes",
    "opening": "window:opening",
    "latency": "window:latency",
    "stalls": "stalls:stalls",
    "endurance": "window:endurance",
    "scaling": "scaling:scaling",
}

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Time the product beside its peers.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="by default a fresh one")
arguments = parser.parse_args()

if len(arguments.parts) == 1:
    with tempfile.TemporaryDirectory() as home:
        os.environ["OVERFIT_LAB_HOME"] = home
        part = resolve_name(f"tests.benchmarks.{PARTS[arguments.parts[0]]}")
        with threadpool_limits(1):
            part(arguments.seed)
else:
    print(f"Seed {arguments.seed}, {os.cpu_count()} cores, Python {platform.python_version()}.", flush=True)
    for name in arguments.parts or PARTS:  # a process each, so that none inherits another's memory or caches
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name, "--seed", str(arguments.seed)], check=True)
