"""One HTML file that needs nothing else: figures, settings, errors and pruning steps."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from guiapp.files.exports.procedure import Rows, procedure_rows
from guiapp.files.exports.summary import data_rows, hypothesis_text, notes, result_rows, setting_rows
from guiapp.files.templates import html_page
from guiapp.model.progress import checkpoint
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.fitting import pruning_of, whole_tree
from guiapp.session.classify.stepping import PruningStage
from guiapp.session.text.phrases import counted, percent

MOST_STEPS = 1000
MOST_LEAVES = 500
"""Past these, a table or a list of rules is too long to read."""


class ReportFigure(NamedTuple):
    title: str
    svg: bytes

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg).decode()}"


class StepTable(NamedTuple):
    lead: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str = ""
    tables: dict[str, Rows] = field(default_factory=dict)
    verdicts: Rows = field(default_factory=list)
    steps: StepTable | None = None
    rules: str = ""
    notes: Sequence[str] = ()


def _pruning_steps(analysis: Analysis) -> StepTable | None:
    document, detail = analysis.document, analysis.detail
    document = document.seen_by_classify
    training, validation = document.data.training, document.data.validation
    if not (document.classify.learner.prunable and len(validation)):
        return None
    pruning = pruning_of(whole_tree(document), validation, document.classify.ties_prune)
    if not pruning.last:
        return None
    finished = isinstance(detail, PruningStage) and detail.done == pruning.last
    leaves = pruning.leaf_counts()
    errors = [pruning.errors(examples.X, examples.y) for examples in (training, validation)]
    lead = (
        f"Reduced-error pruning {'took' if finished else 'would take'} the tree from {leaves[0]:,} leaves to "
        f"{leaves[-1]:,} in {counted(pruning.last, 'step')}. Each compares a subtree with a single leaf on the "
        "validation points that reach it. The leaves and errors are the whole tree's after the step."
    )
    first = max(0, pruning.last - MOST_STEPS)  # the last steps are nearest the root, and matter most
    rows = []
    for number, step in enumerate(pruning.steps[first:], first + 1):
        checkpoint()
        counts = (f"{count:,}" for count in (step.reached, step.subtree_mistakes, step.leaf_mistakes))
        test, verdict = analysis.wording.test(step.node), "prune" if step.pruned else "keep"
        after = (percent(each[number]) for each in errors)
        rows.append((f"{number:,}", test, *counts, verdict, f"{leaves[number]:,}", *after))
    headings = ("Step", "Test", "Validation points", "Subtree's mistakes", "Leaf's mistakes", "Verdict", "Leaves")
    if first:
        lead += f" These are the last {MOST_STEPS:,} steps."
    return StepTable(lead, (*headings, "Training error", "Validation error (optimistic)"), rows)


def classify_report(analysis: Analysis) -> Report:
    document = analysis.document
    learner, data = document.classify.learner, document.data
    about_data = data_rows(document)
    if data.validation_share:
        about_data += [
            ("Validation share", percent(data.validation_share, 0)),
            ("Seed of the split", str(data.shuffles)),
        ]
    readable = len(data.training) and analysis.detail.figures.get("leaves", 0) <= MOST_LEAVES
    procedure = procedure_rows(document, "classify", analysis.choices)
    space, search, score = learner.card_for(len(data.features))
    return Report(
        data.title or "Classify",
        hypothesis_text(analysis),
        {
            "Errors": [row for row in result_rows(analysis) if row not in procedure],
            "Choosing and judging": procedure,
            "Data": about_data,
            "Learner": [*setting_rows(learner), ("Hypothesis space", space), ("Search", search), ("Score", score)],
        },
        steps=_pruning_steps(analysis),
        rules=analysis.rules() if readable else "",
        notes=notes(analysis),
    )


def report_file(report: Report, pictures: Sequence[ReportFigure]) -> bytes:
    return html_page("report.html", report=report, pictures=pictures).encode()
