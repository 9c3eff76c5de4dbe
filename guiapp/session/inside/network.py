"""This module lays out a network's weights for its diagram, and follows its loss from epoch to epoch."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from guiapp.model.arrays import Floats
from guiapp.model.core.learner import Learner
from guiapp.model.geometry import Rect
from guiapp.model.learners.network.trained import TrainedNetwork
from guiapp.session.cache import cached
from guiapp.session.choosing.evaluation import Evaluation, fitted
from guiapp.session.classify.runs import RunCurves, RunStage, curve_of_run
from guiapp.session.data.plane import median_row
from guiapp.session.document import Document
from guiapp.session.many_features.picture import slice_row
from guiapp.session.text.phrases import counted, number, one_line, shortened

_MOST_INPUTS, _MOST_UNITS = 8, 16
"""The diagram has room for this many in a layer."""
_MOST_READ = 4
SIDE = 24
"""A unit's picture has this many cells along each side."""


def unit_maps(network: TrainedNetwork, document: Document, view: Rect) -> list[Floats]:
    """Return the hidden units' outputs over the plane. Any other features are held at the slice, or at the medians."""
    data, row = document.data, slice_row(document)
    sliced = network.slice(median_row(data.training) if row is None else row, data.axes)
    return cast(TrainedNetwork, sliced).unit_maps(view, SIDE)


def held_features_text(document: Document) -> str:
    if not document.data.has_many_features:
        return ""
    if slice_row(document) is None:
        return "The pictures hold the other features at their medians."
    return "The pictures hold the other features at the star's values."


@dataclass(frozen=True, eq=False)
class Wiring:
    """A wiring holds a network's weights, and says which of its units the diagram draws."""

    all_names: list[list[str]]
    """Each layer has the names of its units, from the inputs to the output. The rules use the same names."""
    layers: list[Floats]
    """Each layer after the inputs has (units, inputs + 1) weights, with the biases last."""
    drawn: list[list[int]]
    maps: list[Floats]
    """Each hidden layer has a picture for each unit."""

    @cached_property
    def names(self) -> list[list[str]]:
        """Return the names of the drawn units."""
        return [[names[unit] for unit in units] for names, units in zip(self.all_names, self.drawn, strict=True)]

    @property
    def is_whole(self) -> bool:
        return self.names == self.all_names

    def weights_into(self, layer: int) -> Floats:
        """Return the (units, inputs) weights that join a layer's drawn units to those of the layer before."""
        return self.layers[layer - 1][np.ix_(self.drawn[layer], self.drawn[layer - 1])]

    def unit_text(self, layer: int, unit: int) -> str:
        """List a drawn unit's bias and its largest weights, even those whose inputs are not drawn."""
        name = one_line(self.names[layer][unit])
        if not layer:
            return name
        *weights, bias = self.layers[layer - 1][self.drawn[layer][unit]].tolist()
        terms = sorted(zip(weights, self.all_names[layer - 1], strict=True), key=lambda term: -abs(term[0]))
        lines = [f"{number(weight)} × {shortened(one_line(source), 24)}" for weight, source in terms[:_MOST_READ]]
        if len(terms) > _MOST_READ:
            lines.append(f"and {counted(len(terms) - _MOST_READ, 'smaller weight')}")
        return "\n".join([f"{name}: bias {number(bias)}", *lines])


def wiring_of(network: TrainedNetwork, document: Document, view: Rect) -> Wiring:
    """Draw the first units of each layer. Of many inputs, those of the plane are always among them."""
    data, (features, widths, _) = document.data, network.architecture
    inputs = sorted(list(dict.fromkeys([*data.axes, *range(features)]))[:_MOST_INPUTS])
    drawn = [inputs, *(list(range(min(width, _MOST_UNITS))) for width in widths), [0]]
    hidden = [[f"{letter}{unit + 1}" for unit in range(width)] for letter, width in zip("abcd", widths, strict=False)]
    names = [list(data.features), *hidden, ["output"]]
    return Wiring(names, network.layers, drawn, unit_maps(network, document, view))


@cached(2)
def loss_curves(learner: Learner, evaluation: Evaluation) -> RunCurves:
    """Return the losses at every epoch. The true error is slow to measure, so it is left out."""
    run = cast(TrainedNetwork, fitted(learner, evaluation.training))
    sides = {"training": evaluation.training, "validation": evaluation.validation}
    has_both_classes = run.labels.any() and not run.labels.all()
    losses = {role: run.losses_on(each.X, each.y) for role, each in sides.items() if len(each) and has_both_classes}
    return RunCurves(curve_of_run(run, evaluation._replace(world=None)), losses=losses)


def loss_remark(stage: RunStage[TrainedNetwork], curves: RunCurves | None) -> tuple[str, str]:
    if stage.run.labels.all() or not stage.run.labels.any():
        return "There is nothing to learn", "Paint training points of both classes."
    if not stage.done:
        return "Before the first epoch", "The weights are random. Press play to watch them change."
    title = f"Epoch {stage.done:,} of {stage.run.last:,}"
    if stage.shown.diverged:
        return f"{title}: it has diverged", stage.shown.note
    if not (curves and curves.losses) or len(curves.losses["training"]) != stage.run.last + 1:
        return title, ""
    title = f"{title}: the training loss is {number(curves.losses['training'][stage.done])}"
    if (losses := curves.losses.get("validation")) is None:
        return title, "Raise the validation share to see the validation loss too."
    best = int(losses.argmin())
    now, least = number(losses[stage.done]), number(losses[best])
    return title, f"The validation loss is {now}. It is least at epoch {best:,}, with {least}."
