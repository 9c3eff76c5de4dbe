"""Builds a deck: adds, updates, renames, moves and deletes its scenes, and starts presenting them."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial

from msgspec import structs
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QGridLayout

from guiapp.files.formats.deck import LONGEST_TITLE, MOST_SCENES, Deck, Scene
from guiapp.files.problems import quoted
from guiapp.session.document import Document
from guiapp.ui.features.decks.deck_file import DeckFile
from guiapp.ui.features.decks.presenter import Presenter
from guiapp.ui.features.decks.scene_dialog import SceneDialog
from guiapp.ui.features.decks.stage import ScenePlayer
from guiapp.ui.features.decks.strip import Thumbnails, thumbnail_of
from guiapp.ui.features.export import Exporting
from guiapp.ui.features.export.formats import image_of
from guiapp.ui.features.export.offscreen import Script, ScriptRunner, hidden_page, laid_out
from guiapp.ui.features.export.slides import text_slide
from guiapp.ui.features.files import Filing
from guiapp.ui.pages.layouts import layout_of
from guiapp.ui.shell.window import MainWindow
from guiapp.ui.widgets.basic import Button, Line, boxed, column, row
from guiapp.ui.widgets.dialogs import Role, ask_role, tell_problem


@lru_cache(maxsize=MOST_SCENES)
def _text_thumbnail(title: str, caption: str) -> bytes:
    return thumbnail_of(image_of(text_slide(title, caption), scale=1))


class Editor(QObject):
    def __init__(self, window: MainWindow, filing: Filing) -> None:
        super().__init__(window)
        self.window, self.stage = window, ScenePlayer(window, filing)
        self.file = DeckFile(window, self._draft, self._settle_draft)
        self.presenter: Presenter | None = None
        self.index = -1
        """The place of the chosen scene in the deck, or -1 if none is chosen."""
        self._shown: Document | None = None
        """The document of the scene on show as it was last known to be in the deck, or given up."""
        self._unkept: Deck = ()
        """The scene on show, if it has changes that the deck lacks."""
        self._thumbnails: dict[int, bytes] = {}
        """Pictures for the scenes that came with none, by the identity of their documents."""
        self._drawing = ScriptRunner(self)
        self._build()
        self.file.changed.connect(self._list)
        self.file.opened.connect(self._opened)
        self.stage.interrupted.connect(self._keep_draft)
        window.workspace.changed.connect(self._follow)
        window.close_guards.insert(0, self._may_close)
        window.installEventFilter(self)

    @property
    def deck(self) -> Deck:
        return self.file.deck

    def _build(self) -> None:
        self.thumbnails, self._name, grid = Thumbnails(), Line(kind="strong"), QGridLayout()
        self.thumbnails.picked.connect(self.show)
        self.thumbnails.moved.connect(self._move)
        self.thumbnails.deleted.connect(self._delete)
        self.thumbnails.itemDoubleClicked.connect(self._rename)
        acts: dict[str, tuple[str, str, Callable[[], object]]] = {
            "add": ("Add", "Add what the window shows as a new scene. (Ctrl+D)", self.add),
            "update": ("Update", "Replace the chosen scene with what the window shows.", self._update),
            "rename": ("Title…", "Give the chosen scene a title, a caption and its stops.", self._rename),
            "delete": ("Delete", "Delete the chosen scene.", self._delete),
            "present": ("Present", "Give the deck on the full screen. (F5)", lambda: self.present(0)),
            "earlier": ("Earlier", "Move the chosen scene earlier.", lambda: self._move(self.index, self.index - 1)),
            "later": ("Later", "Move the chosen scene later.", lambda: self._move(self.index, self.index + 1)),
            "undo": ("Undo", "Undo the last change to the deck.", self._undo),
            "save": ("Save", "Save the deck.", self.save),
            "close": ("Close", "Close the deck and go back to your own work.", self.close),
        }
        self._buttons = {
            name: Button(*spec, name=f"deck={name}", kind="primary" if name == "present" else "")
            for name, spec in acts.items()
        }
        grid.setSpacing(4)
        for at, button in enumerate(self._buttons.values()):
            grid.addWidget(button, *divmod(at, 5))
        frame = boxed(row((self.thumbnails, 1), column(self._name, grid, spacing=3), margin=4), "panel")
        self.strip = boxed(column(frame))
        self.strip.setContentsMargins(8, 6, 8, 0)
        self.strip.hide()
        self.window.around.addWidget(self.strip)

    def _list(self) -> None:
        self.index = min(self.index, len(self.deck) - 1)
        self.thumbnails.show_scenes([(scene.title, self._thumbnail(scene)) for scene in self.deck], self.index)
        self._name.setText(f"{self.file.name} (not saved)" if self.file.modified else self.file.name)
        for name in ("update", "rename", "delete", "earlier", "later"):
            self._buttons[name].setEnabled(self.index >= 0)
        self._buttons["undo"].setEnabled(bool(self.file.earlier))
        self._buttons["present"].setEnabled(bool(self.deck))
        self.strip.setVisible(not self.presenter and bool(self.deck or self.file.earlier))

    def _thumbnail(self, scene: Scene) -> bytes:
        if scene.text_only:
            return _text_thumbnail(scene.title, scene.caption)
        return scene.thumbnail or self._thumbnails.get(id(scene.document), b"")

    def _opened(self) -> None:
        self._shown, self._thumbnails, self.index = None, {}, -1
        if self.presenter:
            self.presenter.end()
        if self.deck:
            self.show(0)
            self.window.workspace.said.emit(f"Opened the deck {quoted(self.file.name)}. F5 presents it.")
        else:
            self.stage.leave()
        self._list()
        self._drawing.run(self._draw_thumbnails())

    def _draw_thumbnails(self) -> Script[None]:
        for scene in self.deck:
            if not self._thumbnail(scene):
                with hidden_page(scene.document) as page:
                    yield from laid_out(page, scene.layout)
                    self._thumbnails[id(scene.document)] = thumbnail_of(page.grab().toImage())
                self._list()

    def _place_of(self, scene: Scene) -> int:
        """Return the place of this very scene in the deck, or -1. Another scene may be equal to it."""
        return next((at for at, each in enumerate(self.deck) if each is scene), -1)

    def show(self, index: int) -> None:
        scene = self.deck[index]
        if self._settle_draft():
            # The answer may have added a scene before this one, or have updated this one in its place.
            place = self._place_of(scene)
            self.index = place if place >= 0 else index
            self._shown, self._unkept = self.deck[self.index].document, ()
            self.stage.show(self.deck[self.index])
        self._list()

    def _captured(self, old: Scene | None = None) -> Scene:
        """Return a scene of what the window shows, with the words of an old scene, and its steps if they apply."""
        self.window.workspace.commit()
        page, document = self.window.page, self.window.workspace.document
        chosen = page.enlarger.chosen
        title = (page.enlarger.all()[chosen[0]].title if chosen else document.spec.title)[:LONGEST_TITLE]
        thumbnail = thumbnail_of(page.grab().toImage())
        scene = Scene(title=title, document=document, layout=layout_of(page), thumbnail=thumbnail)
        if self.stage.showing:
            self._shown, self._unkept = document, ()
        if old is None:
            return scene
        scene = structs.replace(scene, title=old.title, caption=old.caption, text_only=old.text_only, still=old.still)
        with suppress(ValueError):
            return Scene(**structs.asdict(scene) | {"vary": old.vary, "values": old.values})  # type: ignore[arg-type]
        return scene

    def add(self) -> None:
        if self.presenter:
            return
        if len(self.deck) >= MOST_SCENES:
            tell_problem(self.window, f"The deck is full: the limit is {MOST_SCENES} scenes.")
            return
        self.index = self.index + 1 if self.index >= 0 else len(self.deck)
        self.file.change((*self.deck[: self.index], self._captured(), *self.deck[self.index :]))

    def _replace(self, *scenes: Scene) -> None:
        self.file.change((*self.deck[: self.index], *scenes, *self.deck[self.index + 1 :]))

    def _update(self) -> None:
        self._replace(self._captured(self.deck[self.index]))

    def _rename(self) -> None:
        dialog = SceneDialog(self.window, self.deck[self.index], self.window.page)
        dialog.accepted.connect(lambda: self._replace(dialog.scene))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _delete(self) -> None:
        if self.index >= 0:
            gone, self.index = self.index, -1
            self.file.change(self.deck[:gone] + self.deck[gone + 1 :])

    def _move(self, start: int, end: int) -> None:
        scenes = list(self.deck)
        moved = scenes.pop(start)
        scenes.insert(max(end, 0), moved)
        self._keeping_choice(partial(self.file.change, tuple(scenes)))

    def _undo(self) -> None:
        self._keeping_choice(self.file.undo)

    def _keeping_choice(self, change: Callable[[], None]) -> None:
        """Change the deck, and keep the same scene chosen wherever it goes, so that Update replaces no other."""
        before, index = self.deck, self.index
        change()
        if index >= 0:
            place = self._place_of(before[index])
            replaced_in_place = place < 0 and len(self.deck) == len(before)
            self.index = index if replaced_in_place else place
        self._list()

    def _follow(self, document: Document) -> None:
        """Note changes to the scene on show, for the autosave and in case something else takes the window."""
        if self.stage.showing and self._shown and not self.presenter:
            changed = not document.is_same_work(self._shown)
            self._unkept = (Scene(title="Changed scene", document=document),) if changed else ()
            self.file.protect()

    def _draft(self) -> Deck:
        return self._unkept

    def _keep_draft(self) -> None:
        draft, self._unkept, self._shown = self._unkept, (), None
        self.file.change(self.deck + draft)

    def _settle_draft(self) -> bool:
        """Ask about any changes to the scene on show, and return False if the user wants to stay with them."""
        if not self._unkept:
            return True
        answers = {"Update the scene": Role.AcceptRole} if self.index >= 0 else {}
        answers |= {"Add as a new scene": Role.YesRole, "Discard": Role.DestructiveRole, "Cancel": Role.RejectRole}
        answer = ask_role(self.window, "Keep the changes to this scene?", "They are not in the deck yet.", answers)
        if answer == Role.AcceptRole:
            self._update()
        elif answer == Role.YesRole:
            self.add()
        elif answer == Role.DestructiveRole:
            self._unkept, self._shown = (), self.window.workspace.document
        return not self._unkept

    def present(self, index: int | None = None) -> None:
        if not self.deck:
            self.window.workspace.said.emit("There is no deck yet. See View ▸ Deck of scenes.")
        elif not self.presenter and self._settle_draft():
            self._drawing.stop()
            self._shown = None
            self.strip.hide()
            self.presenter = Presenter(self.window, self.stage, self.deck, max(self.index if index is None else 0, 0))
            self.presenter.ended.connect(self._presented)

    def _presented(self, index: int) -> None:
        self.presenter = None
        if self.stage.showing and index < len(self.deck):
            self.show(index)
        self._list()
        self._drawing.run(self._draw_thumbnails())

    def save(self, ask: bool = False) -> None:
        if self._settle_draft():
            self.file.save(ask)

    def export(self) -> None:
        exporting = self.window.findChild(Exporting)
        assert exporting
        exporting.exporter.deck(self.deck, self.file.name)

    def close(self) -> None:
        if self.file.may_discard():
            self.file.start()

    def _may_close(self) -> bool:
        if self.presenter:
            self.presenter.end()
        if not self.file.may_discard():
            return False
        self._drawing.stop()
        self.stage.leave()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Only now does the autosave go, since another guard might have kept the window open.
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self._drawing.stop()
            self.file.drop_copy()
        return False
