"""A fit's settings and errors: as numbers for scripts, and as labelled lines for people."""

from typing import Any

from guiapp.files.exports.procedure import Rows, choice_rows, counts_text, judgement_rows, procedure_figures
from guiapp.model.core.learner import Learner
from guiapp.model.evaluation.curves import Errors
from guiapp.model.evaluation.metrics import ERROR, Cost, ErrorRate, Metric
from guiapp.model.notation import written
from guiapp.model.settings import Setting, Settings, settings_of
from guiapp.session.choosing.evaluation import error_rates
from guiapp.session.choosing.procedure import Procedure
from guiapp.session.classify.analysis import Analysis
from guiapp.session.classify.warnings import baseline_unbeaten_by, warnings_on
from guiapp.session.data.dataset import Dataset
from guiapp.session.data.world_settings import POSITIVES
from guiapp.session.document import Document
from guiapp.session.text.metrics import metric_text, metric_title, threshold_text
from guiapp.session.text.phrases import one_line, percent
from guiapp.session.threshold.measures import Measures

SHOWN_REMARKS = 8


def figures(analysis: Analysis) -> dict[str, Any]:
    document = analysis.document
    data, learner = document.data, document.classify.learner
    errors = error_rates(analysis.scorer, analysis.evaluation)
    measures = {role: each._asdict() for role, each in analysis.measures().items()}
    return {
        "features": list(data.features),
        "axes": list(data.axis_names),
        "positive_class": data.classes.positive,
        "positives": int(data.points.y.sum()),
        "model": learner.key(),
        "settings": learner.settings,
        "activity": document.classify.activity,
        "optimistic": bool(analysis.validation_uses),
        **procedure_figures(document, "classify", errors, analysis.choices, analysis.test),
        "test_error": float(analysis.test.losses.mean()) if analysis.test else None,
        "metric": document.classify.choosing.metric,
        "miss_cost": document.classify.choosing.miss_cost,
        "threshold": analysis.metric.threshold,
        "measures": {role: measures.get(role) for role in ("training", "validation", "test")},
        "true_measures": measures.get("true"),
        **analysis.detail.figures,
        "no_better_than_constant": baseline.role if (baseline := baseline_unbeaten_by(analysis)) else None,
        "notes": notes(analysis),
    }


def notes(analysis: Analysis) -> list[str]:
    return [*warnings_on(analysis), *filter(None, [analysis.hypothesis.note]), *analysis.document.data.remarks]


def worded(setting: Setting, value: Any) -> str:
    if value is None:
        return setting.none
    if setting.switch:
        return "yes" if value else "no"
    if setting.choices:
        return dict(setting.choices).get(value, value)
    return f"{100 * value:g}\u00a0%" if setting.percent else f"{value:,}"


def _value(record: Settings, name: str, setting: Setting) -> str:
    """Word a setting's value. The size axis gets the size's name, because its choices are worded as commands."""
    if name == "size_by":
        return getattr(record, "learner", record).size_name  # type: ignore[union-attr]
    return worded(setting, getattr(record, name))


def setting_rows(record: Settings) -> Rows:
    rows = [(each.label, _value(record, name, each)) for name, each in settings_of(type(record)).items()]
    return [*rows, ("Other values, which come first", others)] if (others := getattr(record, "others", "")) else rows


def learner_text(learner: Learner) -> str:
    """Return the learner's title, with its size and whatever else differs from the defaults."""
    plain = learner.with_defaults()
    settings = [
        f"{name if name == setting.label else setting.label.lower()}: {_value(learner, name, setting)}"
        for name, setting in settings_of(learner.__class__).items()
        if name == learner.size_setting or getattr(learner, name) != getattr(plain, name)
    ]
    settings += filter(None, [getattr(learner, "others", "")])
    return f"{learner.title} ({', '.join(settings)})" if settings else learner.title


def stage_text(analysis: Analysis) -> str:
    """Say what sets the hypothesis apart from the learner's plain fit, or return "" if nothing does."""
    parts = []
    if analysis.document.classify.by_hand:
        parts.append("built by hand")
    if fold := Procedure.of(analysis.document).fold:
        parts.append(f"validated on fold {fold:,}")
    if analysis.detail.description:
        parts.append(analysis.detail.description)
    if analysis.metric.threshold is not None:
        parts.append(f"threshold {written(analysis.metric.threshold)}")
    return ", ".join(parts)


def data_rows(document: Document) -> Rows:
    data = document.data
    positives, negatives = int(data.points.y.sum()), int((~data.points.y).sum())
    source = data.title or ("Sampled from a world" if data.world else "Painted points")
    if document.known_world:
        source = f"World “{data.world_name}”, label noise {percent(data.noise, 0)}, seed {data.seed}"
        if data.positives is not None:
            source += f", share of + {worded(POSITIVES, data.positives)}"
        if data.is_shifted:
            source += f", shift “{data.shift}”"
    return [
        ("Data", source),
        *_feature_rows(data),
        (
            "Classes",
            f"+ is {data.classes.positive} ({positives:,}), − is {data.classes.negative} ({negatives:,})",
        ),
        ("Points", counts_text(data)),
    ]


def _feature_rows(data: Dataset) -> Rows:
    across, up = data.axis_names
    axes = f"x = {across}, y = {up}"
    if not data.has_many_features:
        return [("Features", axes)]
    return [("Features", f"{len(data.features):,}: {', '.join(data.features)}"), ("Drawn", axes)]


def result_rows(analysis: Analysis) -> Rows:
    errors, metric, data = analysis.errors, analysis.metric, analysis.document.data
    training = _error_text(metric, errors.training, len(analysis.detail.learned_from(data.training)))
    validation = _error_text(metric, errors.validation, len(data.validation))
    if uses := analysis.validation_uses:
        validation = f"{validation}, optimistic: it {' and '.join(uses)}"
    rows = _size_rows(analysis) + choice_rows(data, analysis.choices)
    rows += [(f"Training {metric.name}", training), (f"Validation {metric.name}", validation)]
    rows += judgement_rows(analysis.document, "classify", analysis.test)
    if errors.true is not None:
        rows.append((f"True {metric.name}", metric_text(metric, errors.true)))
    return rows if metric == ERROR else rows + _measure_rows(analysis)


def _measure_rows(analysis: Analysis) -> Rows:
    metric, rows = analysis.metric, []
    if isinstance(metric, Cost):
        rows.append(("Cost of a miss", f"{written(metric.miss_cost)} times that of a false alarm"))
    if metric.threshold is not None:
        rows.append(("Threshold", threshold_text(analysis.scorer.score, metric.threshold)))
    return rows + [
        (f"{role.capitalize()} measures", _measures_text(each)) for role, each in analysis.measures().items()
    ]


def _measures_text(measures: Measures) -> str:
    shares = {
        "error": measures.error,
        "recall": measures.recall,
        "precision": measures.precision,
        "false alarms": measures.false_alarm_rate,
    }
    return ", ".join(f"{name} {'undefined' if share is None else percent(share)}" for name, share in shares.items())


def _size_rows(analysis: Analysis) -> Rows:
    if analysis.hypothesis.size is None:
        return []
    (heading, count), depth = analysis.hypothesis.size, analysis.detail.figures.get("depth")
    return [(heading, f"{count:,}" if depth is None else f"{count:,}, depth {depth:,}")]


def _error_text(metric: Metric, value: float | None, count: int) -> str:
    """Word the value on that many points. A share of mistakes comes with their number."""
    if not count:
        return "no points"
    if value is None or not isinstance(metric, ErrorRate):
        return metric_text(metric, value)
    return f"{percent(value)} ({round(value * count):,} of {count:,})"


def errors_text(errors: Errors, optimistic: bool, metric: Metric = ERROR) -> str:
    """Return the known errors on one line."""
    parts = {
        role: f"{role} {metric_text(metric, value)}" for role, value in errors._asdict().items() if value is not None
    }
    if optimistic and "validation" in parts:
        parts["validation"] += " (optimistic on average)"
    heading = "Errors" if isinstance(metric, ErrorRate) else metric_title(metric)
    return f"{heading}: {' · '.join(parts.values())}"


def size_and_errors_text(analysis: Analysis) -> str:
    size, metric = analysis.hypothesis.size, analysis.metric
    errors = errors_text(analysis.errors, bool(analysis.validation_uses), metric)
    if analysis.test and (verdict := analysis.verdict):
        errors += f" · test {metric_text(metric, analysis.test.error)} ({verdict.label})"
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
