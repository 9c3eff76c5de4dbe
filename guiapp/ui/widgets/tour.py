"""This button leads from a page to the tour. A page knows nothing of lessons, so it uses the window's own command."""

from PySide6.QtGui import QAction

from guiapp.ui.widgets.basic import Button

TOUR = "tour_command"


def tour_button() -> Button:
    def start() -> None:
        for command in button.window().findChildren(QAction, TOUR):
            command.trigger()

    tip = "See the main parts of the window in a minute. Your own work comes back afterwards."
    button = Button("Take the tour →", tip, start, kind="link", name="tour")
    return button
