"""A fit's settings and errors: as numbers for scripts, and as labelled lines for people."""

from typing import Any

from guiapp.files.exports.procedure import Rows, choice_rows, counts_text, judgement_rows, procedure_figures
from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.metrics import ErrorRate
from guiapp.model.settings import Setting, Settings, settings_of
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import Analysis
from guiapp.session.document import Document
from guiapp.session.text.metrics import metric_text
from guiapp.session.text.phrases import one_line, percent

SHOWN_REMARKS = 8


def figures(analysis: Analysis) -> dict[str, Any]:
    document, errors = analysis.document, analysis.errors
    data, learner = document.data, document.classify.learner
    found = {
        "rows": len(data.points) + len(data.test),
        "skipped_rows": data.skipped,
        "positives": int(data.points.y.sum()),
        "training_rows": len(data.training),
        "validation_rows": len(data.validation),
        "features": list(data.features),
        "positive_class": data.classes.positive,
        "model": learner.key(),
        "settings": learner.settings,
        "activity": document.classify.activity,
        "training_error": errors.training,
        "validation_error": errors.validation,
        "optimistic": bool(analysis.validation_uses),
        "true_error": errors.true,
    }
    found |= procedure_figures(document, "classify", analysis.choices, analysis.test)
    return found | analysis.detail.figures | {"notes": notes(analysis)}


def notes(analysis: Analysis) -> list[str]:
    return [*filter(None, [analysis.hypothesis.note]), *analysis.document.data.remarks]


def worded(setting: Setting, value: Any) -> str:
    if value is None:
        return setting.none
    if setting.switch:
        return "yes" if value else "no"
    if setting.choices:
        return dict(setting.choices).get(value, value)
    return f"{100 * value:g}\u00a0%" if setting.percent else f"{value:,}"


def _value(record: Settings, name: str, setting: Setting) -> str:
    """The choices of the size axis are worded as commands, so the size's own name stands for them."""
    if name == "size_by":
        return getattr(record, "learner", record).size_name  # type: ignore[union-attr]
    return worded(setting, getattr(record, name))


def setting_rows(record: Settings) -> Rows:
    rows = [(each.label, _value(record, name, each)) for name, each in settings_of(type(record)).items()]
    return [*rows, ("Other values, which come first", others)] if (others := getattr(record, "others", "")) else rows


def learner_text(learner: Learner) -> str:
    """Its title, with its size and whatever else differs from the defaults."""
    plain = learner.with_defaults()
    settings = [
        f"{name if name == setting.label else setting.label.lower()}: {_value(learner, name, setting)}"
        for name, setting in settings_of(learner.__class__).items()
        if name == learner.size_setting or getattr(learner, name) != getattr(plain, name)
    ]
    settings += filter(None, [getattr(learner, "others", "")])
    return f"{learner.title} ({', '.join(settings)})" if settings else learner.title


def stage_text(analysis: Analysis) -> str:
    """What sets the hypothesis apart from the learner's plain fit; "" if nothing does."""
    fold = Procedure.of(analysis.document).fold
    parts = "built by hand" * analysis.document.classify.by_hand, f"validated on fold {fold:,}" * bool(fold)
    return ", ".join(filter(None, [*parts, analysis.detail.description]))


def data_rows(document: Document) -> Rows:
    data = document.data
    positives, negatives = int(data.points.y.sum()), int((~data.points.y).sum())
    source = data.title or ("Sampled from a world" if data.world else "Painted points")
    if document.known_world:
        source = f"World “{data.world_name}”, label noise {percent(data.noise, 0)}, seed {data.seed}"
    return [
        ("Data", source),
        ("Features", f"x = {data.features[0]}, y = {data.features[1]}"),
        (
            "Classes",
            f"+ is {data.classes.positive} ({positives:,}), − is {data.classes.negative} ({negatives:,})",
        ),
        ("Points", counts_text(data)),
    ]


def result_rows(analysis: Analysis) -> Rows:
    size, errors, data = analysis.hypothesis.size, analysis.errors, analysis.document.data
    depth, metric = analysis.detail.figures.get("depth"), analysis.metric
    seen = analysis.detail.learned_from(data.training)
    caveat = f", optimistic: it {' and '.join(uses)}" if (uses := analysis.validation_uses) else ""

    def with_count(error: float | None, count: int) -> str:
        if not count:
            return "no points"
        if error is None or not isinstance(metric, ErrorRate):
            return metric_text(metric, error)
        return f"{percent(error)} ({round(error * count):,} of {count:,})"

    return [
        *([(size[0], f"{size[1]:,}" + ("" if depth is None else f", depth {depth:,}"))] if size else []),
        *choice_rows(data, analysis.choices),
        (f"Training {metric.name}", with_count(errors.training, len(seen))),
        (f"Validation {metric.name}", with_count(errors.validation, len(data.validation)) + caveat),
        *judgement_rows(analysis.document, "classify", analysis.test),
        *([(f"True {metric.name}", metric_text(metric, errors.true))] if errors.true is not None else []),
    ]


def errors_text(errors: Errors, optimistic: bool) -> str:
    """On one line."""
    caveat = {"validation": " (optimistic)" * optimistic}
    known = {role: error for role, error in errors._asdict().items() if error is not None}
    text = " · ".join(f"{role} {percent(error)}{caveat.get(role, '')}" for role, error in known.items())
    return f"Errors: {text}"


def size_and_errors_text(analysis: Analysis) -> str:
    size, errors = analysis.hypothesis.size, errors_text(analysis.errors, bool(analysis.validation_uses))
    if analysis.test and (verdict := analysis.verdict):
        errors += f" · test {percent(analysis.test.error)} ({verdict.label})"
    return f"{size[0]}: {size[1]:,}. {errors}" if size else errors


def hypothesis_text(analysis: Analysis) -> str:
    return ", ".join(filter(None, [learner_text(analysis.document.classify.learner), stage_text(analysis)]))


def aligned(rows: Rows) -> list[str]:
    width = max(len(label) for label, _ in rows)
    return [one_line(f"{label:{width}}  {value}") for label, value in rows]


def summary_lines(analysis: Analysis) -> list[str]:
    return aligned([*data_rows(analysis.document), ("Learner", hypothesis_text(analysis)), *result_rows(analysis)])


def with_notes(lines: list[str], remarks: list[str]) -> str:
    shown = [one_line(remark) for remark in remarks[:SHOWN_REMARKS]]
    if len(remarks) > SHOWN_REMARKS:
        shown.append("--json lists the rest.")
    return "\n".join([*lines, *([""] if shown else []), *shown])


def summary_text(analysis: Analysis) -> str:
    return with_notes(summary_lines(analysis), notes(analysis))
