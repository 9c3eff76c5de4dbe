"""These cards follow a check: the explanation, the outcome of a closing question, and the end of the lesson."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit

from guiapp.lessons.definition.lesson import Code, Lesson
from guiapp.lessons.definition.markup import joined
from guiapp.lessons.exercises.coding import CODE
from guiapp.lessons.exercises.drawing import closing_step
from guiapp.lessons.exercises.wording import StepTexts
from guiapp.lessons.lesson_run import Checked, Opened, code_of
from guiapp.lessons.work.hand_in import LONGEST_WORDS, LessonWork, StepWork
from guiapp.lessons.work.summaries import StepSummary
from guiapp.ui.features.lessons.cards import LessonCard, Paragraph, controls_of, replaced_section, section
from guiapp.ui.features.lessons.code_card import CodeEditor, keep_code
from guiapp.ui.theme import theme
from guiapp.ui.widgets.basic import STRETCH, Button, Part, boxed, column, describe, row
from guiapp.ui.widgets.code_view import CodeView
from guiapp.ui.workspace import Workspace


def _asked(words: StepTexts) -> list[Part]:
    """Return what a step said and asked, which stays in sight for revision."""
    return [Paragraph(words.text), *(Paragraph(text, "strong") for text in (words.task, words.question) if text)]


class ExplainCard(LessonCard):
    ran = Signal(str)
    explained = Signal()
    proceeded = Signal()

    def __init__(self, workspace: Workspace, opened: Opened, work: StepWork, last: bool, reviewing: bool) -> None:
        super().__init__()
        words, step, (asked, ours) = opened.words, opened.exercise.step, opened.explanation
        answer = words.answer_text(work.answer)
        outcome = joined("✓ Solved" if work.passed else "✗ Not solved", answer, between=": ")
        body = [*_asked(words), Paragraph(outcome, "strong", "validation" if work.passed else "true")]
        if step.predict and words.prediction_text(work.prediction):
            said = Paragraph(words.prediction_outcome(work.prediction, step.predict.answer))
            body.append(boxed(column(Paragraph(words.predict, "small"), said, spacing=2, margin=6), "inset"))
        # They stay, for looking into the question. The state that passed is the one that is kept.
        body += controls_of(workspace, opened)
        if step.code:
            body += self._code(step.code, work, reviewing)
        if asked and not (work.explained or reviewing):
            self.first = self._words = self._box("words", asked, work.words, "A sentence or two, for your hand-in.")
            body += section("Explain", Paragraph(asked, "strong"), self._words)
            tip = "Keep your words as they are, and read this lesson's own explanation. (Ctrl+Enter)"
            self.primary = Button("Compare with ours", tip, self._compare, kind="primary", name="explain")
        else:
            if asked or work.words:
                mine = Paragraph(work.words or "Nothing was written.", "" if work.words else "muted")
                mine.setObjectName("kept_words")
                body += section("Explain", Paragraph(asked, "strong"), boxed(column(mine, margin=6), "inset"))
            self._why = Paragraph(ours)
            body += section("Why", self._why) if ours else []
            if reviewing and work.added:
                body += section("Added afterwards", Paragraph(work.added))
            elif asked and not reviewing:
                body.append(
                    self._box("added", "A note to add", work.added, "Add a note, if you wish. It is kept apart.")
                )
            text = "Finish" if last else "Next step"
            self.primary = Button(text, f"{text}. (Ctrl+Enter)", self.proceeded.emit, kind="primary", name="next_step")
        self.lay_out(step.title, [*body, *replaced_section(work)], STRETCH, self.primary)
        if not reviewing:
            self.scroll_to_end(self._why if work.explained and ours else None)

    def _code(self, code: Code, work: StepWork, reviewing: bool) -> list[Part]:
        marked_code = str(work.changes.get(CODE, code.gap)) if work.passed else code_of(code, work)
        if reviewing:
            view = CodeView("The student's code")
            view.show_code(marked_code)
            view.setMinimumHeight(theme().scaled(200))
            return [view, Paragraph("This code is not run here. The plane shows the built-in learner.", "small")]
        editor = CodeEditor(code_of(code, work))
        editor.textChanged.connect(lambda: keep_code(self, editor.toPlainText()))
        tip = "Put back the code that passed."
        back = Button("Code that passed", tip, lambda: editor.put_back(marked_code), name="passing_code")
        tip = "Draw the plane with this code. Your hand-in keeps it, and the code that passed too."
        run = Button("Run", tip, lambda: self.ran.emit(editor.toPlainText()), name="run")
        return [editor, row(back, STRETCH, run)]

    def _box(self, field: str, name: str, words: str, prompt: str) -> QPlainTextEdit:
        def keep() -> None:
            words = box.toPlainText()
            self.say(f"Only the first {LONGEST_WORDS:,} characters are kept." if len(words) > LONGEST_WORDS else "")
            self.typed.emit(field, words[:LONGEST_WORDS])

        box = QPlainTextEdit(tabChangesFocus=True, placeholderText=prompt)
        box.setPlainText(words)
        box.setObjectName(field)
        box.setFixedHeight(theme().scaled(66 if field == "words" else 46))
        describe(box, name)
        box.textChanged.connect(keep)
        return box

    def _compare(self) -> None:
        if self._words.toPlainText().strip() or self._said:
            self.explained.emit()
        else:
            self.say("Write your own answer first: it cannot be changed once you have read ours. To skip, press again.")
            self._words.setFocus()


class OutcomeCard(LessonCard):
    """This card follows a try that did not complete a closing question. The page is uncovered, to learn from."""

    proceeded = Signal()

    def __init__(self, workspace: Workspace, opened: Opened, checked: Checked, note: str, go_on: str) -> None:
        """Make the card. The note comes last, and `go_on` is the text of the button."""
        super().__init__()
        words, step, right = opened.words, opened.exercise.step, checked.verdict.passed
        outcome = joined("✓ Right" if right else "✗ Not right", words.answer_text(checked.answer), between=": ")
        verdict = Paragraph(outcome, "strong", "validation" if right else "true")
        body = _asked(words)
        if right or checked.verdict.hint:  # A student who asked to be shown gave no answer.
            body.append(verdict)
        if checked.verdict.hint:
            hint = Paragraph(checked.verdict.hint)
            hint.setObjectName("hint")
            body.append(boxed(column(hint, margin=7), "notice"))
        if worked := checked.worked:
            if not right:
                body.append(Paragraph(joined("One way to do it:" if step.task else "The answer was:", worked.answer)))
            body += section("Working", *map(Paragraph, worked.lines)) if worked.lines else []
        body += controls_of(workspace, opened)
        body += [4, Paragraph(note, "muted")] if note else []
        tip = "Answer another question, on new data. (Ctrl+Enter)"
        self.primary = Button(go_on, tip, self.proceeded.emit, kind="primary", name="new_data")
        self.lay_out(step.title, body, STRETCH, self.primary)
        self.scroll_to_end(verdict if verdict in body else None)


class FormerStepsCard(LessonCard):
    """This card shows a hand-in's work on steps that have since left the lesson."""

    def __init__(self, steps: list[StepSummary], go_back: Callable[[], object]) -> None:
        super().__init__()
        body: list[Part] = [Paragraph("These steps have left the lesson, so their scenes cannot be shown.", "muted")]
        for step in steps:
            body += section(f"✓ {step.title}" if step.passed else f"✗ {step.title}")
            for line in step.entries:
                body += [Paragraph(line.asked, "small"), Paragraph(line.given or "Nothing was given.")]
        self.primary = Button("All lessons", "Choose a lesson of this hand-in.", go_back, kind="primary", name="back")
        self.lay_out("Earlier steps", body, STRETCH, self.primary)


class FinishCard(LessonCard):
    def __init__(
        self,
        lesson: Lesson,
        work: LessonWork,
        news: str,
        following: Lesson | None,
        start: Callable[[Lesson], object],
        choose: Callable[[], object],
        export: Callable[[], object],
        practise: Callable[[], object],
    ) -> None:
        super().__init__()
        done, count = work.done(lesson), len(lesson.steps)
        body: list[Part] = [Paragraph(f"You have solved {done} of {count} steps.", "strong")]
        for at, step in enumerate(lesson.steps, 1):
            if work.step(step.id).passed:
                body.append(Paragraph(f"✓ {at}. {step.title}"))
            else:
                body.append(Paragraph(f"✗ {at}. {step.title} (not solved)"))
        body += [6, Paragraph(news), Paragraph("Your progress is saved. To hand it in, export it.", "muted")]
        tip = "Save all your work as one file, with a page to revise from."
        self.primary = Button("Export my hand-in…", tip, export, kind="" if following else "primary", name="hand_in")
        body.append(self.primary)
        if closing_step(lesson):
            tip = "Answer this lesson's closing question on new data, with worked solutions and no marks."
            body.append(Button("Practise this lesson", tip, practise, name="practise_lesson"))
        buttons: list[Part] = [Button("All lessons", "Choose a lesson. (Ctrl+L)", choose, name="all_lessons"), STRETCH]
        if following:
            body += section("Next", Paragraph(following.title, "strong"), Paragraph(following.summary))
            tip = "Start the next lesson that you have not finished. (Ctrl+Enter)"
            self.primary = Button("Next lesson", tip, lambda: start(following), kind="primary", name="next_lesson")
            buttons.append(self.primary)
        self.lay_out("Lesson finished" if done == count else "End of the lesson", body, *buttons)
