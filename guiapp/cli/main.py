"""This is the `overfit-lab` command. It imports modules only as they are needed, so that it starts quickly."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

# The matrices are too small to gain from threads. This must come before numpy loads, and it also reaches SciPy's BLAS.
os.environ.update(OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

from guiapp import __version__
from guiapp.cli import fit_options, lessons
from guiapp.cli.system import obstacle
from guiapp.cli.terminal import Parser, alert, complain, print_anything
from guiapp.model.processes import allowing_processes
from guiapp.model.processes.memory import reuse_freed_memory
from guiapp.session.cache import Cache

INTERRUPTED, PIPE_CLOSED = 130, 141  # Shells report these signals so.

_EXAMPLES = """examples:
  overfit-lab                                open the window
  overfit-lab fruit.csv                      open it on a table or a saved session
  overfit-lab fit fruit.csv --prune          print a pruned tree's errors
  overfit-lab fit --help                     list the settings and the exports

Only the window needs a display."""


def _parser() -> tuple[Parser, Sequence[str]]:
    parser = Parser(
        prog="overfit-lab",
        usage="overfit-lab [FILE]\n       overfit-lab COMMAND ...",
        description="See why machines can learn, and why they overfit.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"Overfit Lab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="overfit-lab", required=True)
    fit_options.add_command(commands)
    lessons.add_commands(commands)
    return parser, list(commands.choices)


def _open_window(arguments: argparse.Namespace) -> int:
    file, *others = arguments.files or [None]
    reason: str | None
    if file and not file.exists():
        reason = f"“{file}” is neither a file nor a command. See overfit-lab --help."
    elif others:
        reason = "Open one file at a time."
    else:
        reason = obstacle(window=True)
    if reason:
        alert(reason)
        raise ValueError(reason)
    from guiapp.ui.application import run

    return run(file)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = _parser()
    if argv and (argv[0] in commands or argv[0].startswith("-")):
        return parser.parse_args(argv)
    if len(argv) > 1 and not all(Path(argument).is_file() for argument in argv):
        parser.error(f"“{argv[0]}” is not a command. Choose from {', '.join(commands)}")
    return argparse.Namespace(run=_open_window, files=list(map(Path, argv)))


def _run(argv: Sequence[str]) -> int:
    from threadpoolctl import threadpool_limits

    try:
        arguments = _parse(argv)
    except SystemExit as stop:  # This follows --help, --version or a wrong option.
        return int(stop.code or 0)
    reuse_freed_memory()
    # Sums come out the same as in the window only if they are added in the same order.
    with threadpool_limits(1, "blas"), Cache().in_use(), allowing_processes():
        return int(arguments.run(arguments))


def main(argv: Sequence[str] | None = None) -> int:
    print_anything()
    if getattr(sys, "frozen", False):  # In a download, a child process starts as this same program.
        from multiprocessing import freeze_support

        freeze_support()
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)
    except KeyboardInterrupt:
        complain("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except MemoryError:
        complain("There is not enough memory for that.")
        return 1
    except (ValueError, OSError) as error:
        complain(str(error))
        return 1
    return status
