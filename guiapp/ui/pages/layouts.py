"""Reads and restores how any page is laid out and zoomed, and finds its stepper, its sliders and its narration."""

import numpy as np

from guiapp.files.formats.deck import Layout, TreeZoom, usual_stops
from guiapp.session.document import Document
from guiapp.session.paths import get, setting_at
from guiapp.ui.pages.page import Page
from guiapp.ui.plots.plane.zooming import ZoomingCanvas
from guiapp.ui.plots.tree.diagram import TreeDiagram
from guiapp.ui.widgets.basic import Message
from guiapp.ui.widgets.controls import Slider, value_text
from guiapp.ui.widgets.stepper import Stepper


def stepper_of(page: Page) -> Stepper | None:
    stepper = page.readouts().stepper
    return stepper if stepper and stepper.isVisible() else None


def stops_of(stepper: Stepper, document: Document) -> tuple[int, ...]:
    """Return the step that a scene's document is at, and then the usual stops of the rest of the run."""
    start, last = get(document, stepper.objectName()), stepper.track.maximum()
    first = last if start is None else min(start, last)
    return first, *usual_stops(range(first + 1, last + 1))


def varied_text(page: Page, path: str) -> str:
    """Return the label and the value of a setting, or "" if the page's document has no such setting."""
    if (stepper := stepper_of(page)) and stepper.objectName() == path:
        return f"{stepper.track.accessibleName()}: {stepper.step:,}"
    try:
        setting, value = setting_at(page.workspace.document, path), get(page.workspace.document, path)
    except LookupError:
        return ""
    if isinstance(value, bool):
        return f"{setting.label}: {'yes' if value else 'no'}"
    if setting.choices:
        return f"{setting.label}: {dict(setting.choices)[value]}"
    return f"{setting.label}: {value_text(setting, value)}"


def sliders_of(page: Page) -> list[Slider]:
    """Return the sliders that apply, even if the left column may be off the screen."""
    column = page.sidebar
    return [
        each for each in page.findChildren(Slider) if each.isVisibleTo(column if column.isAncestorOf(each) else page)
    ]


def messages_of(page: Page) -> list[Message]:
    """Return the page's messages that are on show and say something."""
    return [each for each in page.readouts().messages if each.isVisible() and each.title.text()]


def message_of(page: Page) -> Message | None:
    return next(iter(messages_of(page)), None)


def layout_of(page: Page) -> Layout:
    views = page.views().items()
    return Layout(
        panels=page.enlarger.chosen,
        shares=page.enlarger.shares,
        zooms={name: view.view for name, view in views if isinstance(view, ZoomingCanvas) and view.view != view.frame},
        trees={
            name: TreeZoom(zoom=view.zoom, corner=view.corner, folded=tuple(sorted(view.folded)))
            for name, view in views
            if isinstance(view, TreeDiagram)
        },
        layers_off=tuple(layer for layer, action in page.layers().items() if not action.isChecked()),
        picks={each.objectName(): each.currentIndex() for each in page.readouts().picks if each.currentIndex() > 0},
    )


def restore_layout(page: Page, layout: Layout) -> None:
    """Lay the page out. Call this again once its results are in, as a diagram can only be moved when it has a tree."""
    page.enlarger.choose(layout.panels, layout.shares)
    for name, view in page.views().items():
        if isinstance(view, ZoomingCanvas):
            if zoom := layout.zooms.get(name):
                view.look_at(np.array(zoom.low), np.array(zoom.high))
            else:
                view.reset_view()
        elif isinstance(view, TreeDiagram):
            tree = layout.trees.get(name, TreeZoom())
            view.look_at(tree.zoom, tree.corner, set(tree.folded))
    for layer, action in page.layers().items():
        action.setChecked(layer not in layout.layers_off)
    for each in page.readouts().picks:
        each.setCurrentIndex(min(layout.picks.get(each.objectName(), 0), each.count() - 1))
