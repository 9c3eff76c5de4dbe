"""`overfit-lab fit`: read, fit, export and sum up."""

import json
from argparse import Namespace

from guiapp.cli.loading import load
from guiapp.cli.terminal import progress
from guiapp.files.exports.summary import figures, summary_text
from guiapp.session.analysis import analyse
from guiapp.session.stepping import fully_pruned


def fit(arguments: Namespace) -> int:
    with progress("Reading"):
        document = load(arguments)
    with progress("Fitting"):
        analysis = analyse(fully_pruned(document) if arguments.prune else document)
    print(json.dumps(figures(analysis), indent=2) if arguments.json else summary_text(analysis))
    return 0
