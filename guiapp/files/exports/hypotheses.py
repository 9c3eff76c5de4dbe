"""What was learned: in plain words, as Python, and for Graphviz."""

from collections.abc import Sequence

from guiapp import __version__
from guiapp.files.exports import regression
from guiapp.files.exports.summary import summary_lines
from guiapp.files.problems import FileProblem
from guiapp.model.progress import checkpoint
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.narration import sign
from guiapp.session.document import Document
from guiapp.session.regression.fit import Fit
from guiapp.session.text.phrases import one_line

_FILLS = {True: "#fadfc0", False: "#e3dff7"}

_CURVE_SOURCE = '''"""A polynomial of degree {degree}, in Newton's form, which loses fewer digits than powers of x."""

NODES = {nodes}
PEAKS = {peaks}
WEIGHTS = {weights}


def predict(x):
    term, total = 1.0, WEIGHTS[0]
    for node, peak, weight in zip(NODES, PEAKS, WEIGHTS[1:]):
        term = term * (x - node) / peak
        total += weight * term
    return total
'''


def _text(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines).rstrip() + "\n").encode()


def _module(about: Sequence[str], source: str) -> bytes:
    # Python reads "coding: …" in the first two lines as an instruction, so users' text starts on the third.
    comments = [f"Written by Overfit Lab {__version__}. It needs only Python.", "", *about]
    return _text([*(f"# {line}".rstrip() for line in comments), "", source])


def _summary(analysis: Analysis) -> list[str]:
    if not len(analysis.document.data.training):
        raise FileProblem("There are no training points, so nothing has been learned.")
    return summary_lines(analysis)


def _needed(text: str, analysis: Analysis, form: str) -> str:
    if not text:
        raise FileProblem(f"{analysis.document.classify.learner.title} cannot be written as {form}.")
    return text


def rules_file(analysis: Analysis) -> bytes:
    return _text([*_summary(analysis), "", _needed(analysis.rules(), analysis, "rules")])


def python_file(analysis: Analysis) -> bytes:
    return _module(_summary(analysis), _needed(analysis.hypothesis.source(), analysis, "Python"))


def _label(*lines: str) -> str:
    """Quote a label. Graphviz reads backslashes and entities even in a quoted string."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(one_line(line).translate(escapes) for line in lines) + '"'


def graphviz_file(analysis: Analysis) -> bytes:
    diagram, data = analysis.detail.diagram, analysis.document.data
    if not diagram:
        raise FileProblem("Only a tree can be written for Graphviz.")
    tree = diagram.tree
    lines = [
        *(f"// {line} " for line in _summary(analysis)),  # the space keeps a last backslash from joining two lines
        "digraph tree {",
        "    ordering=out;",
        '    node [shape=box, style="rounded,filled", fillcolor=white, color="#586173", fontname=Helvetica];',
        '    edge [color="#586173", fontname=Helvetica, fontsize=11];',
    ]
    rank = {node: at for at, node in enumerate(tree.nodes.tolist())}  # ids depend on how the tree came about
    for node, at in rank.items():
        checkpoint(at / len(rank))
        negatives, positives = tree.counts[node].tolist()
        mix, positive = f"{positives} +, {negatives} −", bool(tree.label[node])
        if tree.is_leaf(node):
            name = data.classes.positive if positive else data.classes.negative
            says = f"say {sign(positive)}" if name in ("+", "-", "−") else f"say {sign(positive)} ({name})"
            lines.append(f'    n{at} [label={_label(says, mix)}, fillcolor="{_FILLS[positive]}"];')
        else:
            lines.append(f"    n{at} [label={_label(analysis.wording.test(node), mix)}];")
            yes, no = analysis.wording.sides(node)
            lines.append(f'    n{at} -> n{rank[yes]} [label=" yes"];')
            lines.append(f'    n{at} -> n{rank[no]} [label=" no"];')
    return _text([*lines, "}"])


def _regression(document: Document) -> tuple[Fit, list[str]]:
    """Return the fit at the chosen degree, and some lines about it."""
    state = document.regression
    fit = regression.fit_of(state)
    lines = [f"A least-squares polynomial of {state.description}: {state.names[1]} from x = {state.names[0]}."]
    lines += [f"{label}: {value}" for label, value in regression.result_rows(document, fit)]
    return fit, list(map(one_line, lines))


def regression_rules_file(document: Document) -> bytes:
    fit, about = _regression(document)
    return _text([*about, "", fit.equation])


def regression_python_file(document: Document) -> bytes:
    fit, about = _regression(document)
    arrays = {name: getattr(fit.curve, name).tolist() for name in ("nodes", "peaks", "weights")}
    return _module(about, _CURVE_SOURCE.format(degree=fit.curve.degree, **arrays))
