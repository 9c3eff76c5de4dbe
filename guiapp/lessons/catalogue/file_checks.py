"""Finds the mistakes in a lesson that do not depend on the seed."""

from collections.abc import Iterator
from contextlib import contextmanager

from guiapp.files.problems import FileProblem, quoted
from guiapp.lessons.definition.expressions import Chosen, Formula, condition, formula, names_in
from guiapp.lessons.definition.facts import CALCULATION, QUOTE, START, Facts
from guiapp.lessons.definition.lesson import CARD, Fault, Lesson, Question, Step
from guiapp.lessons.definition.scenes import ASK, applied, flattened, is_allowed
from guiapp.lessons.exercises.answers import answer_formula
from guiapp.lessons.exercises.drawing import paper_step
from guiapp.lessons.exercises.exercise import Exercise
from guiapp.lessons.exercises.student_seeds import exercises, where
from guiapp.model.core.learner import Learner
from guiapp.session.document import Document
from guiapp.session.facts import SHAPE, WORDS
from guiapp.session.paths import get, setting_at

MOST_SEARCHED = 200


def check_lesson(lesson: Lesson, file_name: str) -> None:
    if lesson.id in lesson.builds_on:
        raise FileProblem(f"{quoted(file_name)}, field `builds_on`: a lesson cannot build on itself.")
    for index, exercise in enumerate(exercises(lesson, 0)):
        try:
            if exercise.step.id in (step.id for step in lesson.steps[:index]):
                raise Fault("id", "an earlier step has the same one")
            _check_step(exercise)
        except Fault as fault:
            raise FileProblem(f"{quoted(file_name)}, {where(lesson, index)}, {fault}.".replace("?.", "?")) from None
    if lesson.paper:
        try:
            _check_paper(lesson)
        except Fault as fault:
            raise FileProblem(f"{quoted(file_name)}, table `paper`, {fault}.".replace("?.", "?")) from None


def _check_paper(lesson: Lesson) -> None:
    step = paper_step(lesson)
    if step is None:
        raise Fault("question", "it is needed, since the lesson has no closing question that works without the window")
    _check_step(Exercise(lesson, step, 0))


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError) as error:
        raise Fault(name, error) from None


def _check_step(exercise: Exercise) -> None:
    step = exercise.step
    _check_order_of_numbers(exercise)
    scene = exercise.scene
    if not (step.task or step.question):
        raise Fault("try", "a step needs a `try`, a `question` or both")
    _check_variants(exercise)
    _check_closing(step)
    if step.code and (step.free or step.question or step.closing or not step.task or scene.page != "classify"):
        raise Fault("code", "it needs a `try` on the Classify page, and no `controls`, `uses`, `question` or `closing`")
    _check_controls(step, scene)
    facts = exercise.facts({})
    with _field("numbers"):
        for number in exercise.numbers.values():
            if number.formula:
                _need_numbers(facts, formula(number.formula))
    for name, text in texts(step):
        with _field(name):
            _need_numbers(facts, *(fact for fact in QUOTE.findall(text) if facts.kind(fact) != WORDS))
            if name.endswith("working"):
                _need_numbers(facts, *map(formula, CALCULATION.findall(text)))
    if step.predict and step.predict.answer > len(step.predict.choices):
        raise Fault("predict.answer", f"there are only {len(step.predict.choices)} choices")
    if step.task and not step.code:
        _check_solution(exercise, facts)
    if step.question:
        _check_question(step.question, facts)
    for name, text in _conditions(step):
        with _field(name):
            for clause in condition(text):
                if isinstance(clause, Chosen):
                    applied(scene, {clause.path: clause.name})
                else:
                    _need_numbers(facts, clause.left, clause.right)


def _check_variants(exercise: Exercise) -> None:
    """Check that every variant of the scene can be set, whichever one a seed picks."""
    step, scene = exercise.step, exercise.scene
    with _field("vary"):
        for path, values in (flattened(exercise.lesson.vary) | flattened(step.vary)).items():
            for value in values[:MOST_SEARCHED]:
                applied(scene, exercise.with_numbers({path: value}, scene))
    with _field("cases"):
        for case in step.cases:
            applied(scene, exercise.with_numbers(case, scene))
    with _field("reveal"):
        exercise.revealed(scene)
    with _field("what_if"):
        for name, changes in step.what_if.items():
            if name == START or name in Document.__struct_fields__:
                raise ValueError(f"the name `{name}` is taken")
            applied(scene, exercise.with_numbers(changes, scene))


def _conditions(step: Step) -> Iterator[tuple[str, str]]:
    """Yield every condition of a step, with its field."""
    for claim in step.claims:
        yield "claims", claim
    for at, goal in enumerate(step.task.goals if step.task else (), 1):
        yield f"try.goals.{at}.need", goal.need
    for at, choice in enumerate(step.question.choices if step.question else (), 1):
        if isinstance(choice.right, str):
            yield f"question.choices.{at}.right", choice.right
        if choice.accept:
            yield "question.choices.accept", choice.accept


def _check_order_of_numbers(exercise: Exercise) -> None:
    """Check that each formula uses only the numbers above it, so that none depends on itself."""
    numbers = exercise.numbers
    for at, (name, number) in enumerate(numbers.items()):
        with _field(f"numbers.{name}"):
            if not (name.isascii() and name.isidentifier()):
                raise ValueError("a name has only letters, digits and _")
            used = names_in(formula(number.formula or 0))
            if later := [each for each in list(numbers)[at:] if each in used]:
                raise ValueError(f"it uses `{later[0]}`, which must come before it")


def _check_closing(step: Step) -> None:
    choices = step.question.choices if step.question else ()
    essential = sum(choice.essential for choice in choices)
    if not step.closing:
        for name in ("shows", "in_a_row", "right_answers", "working"):
            if getattr(step, name):
                raise Fault(name, "it needs `closing = true`")
        if essential:
            raise Fault("question.choices", "`essential` needs `closing = true`")
    elif step.right_answers and (choices or step.in_a_row or not step.question):
        raise Fault("right_answers", "it is for a typed number, in place of `in_a_row`")
    elif step.in_a_row and step.in_a_row < essential:
        raise Fault("in_a_row", f"a run must be long enough for the {essential} essential choices")
    elif step.predict:
        raise Fault("predict", "a closing question has no prediction")
    elif any(isinstance(choice.right, bool) for choice in choices):
        raise Fault("question.choices", "in a closing question, every choice needs a condition for `right`")


def _need_numbers(facts: Facts, *formulas: Formula) -> None:
    for name in (name for each in formulas for name in names_in(each)):
        if facts.kind(name) == SHAPE:
            raise ValueError(f"`{name}` is not a number, so it serves only in a solution")
        if facts.kind(name) == WORDS:
            raise ValueError(f"`{name}` is not a number, so it serves only in a text")


def _check_controls(step: Step, scene: Document) -> None:
    with _field("controls"):
        for path in step.controls:
            if path in (CARD, "data.world_name") or isinstance(get(scene, path), bool | Learner):
                continue
            try:
                setting_at(scene, path)
            except LookupError:
                raise ValueError(f"`{path}` has no control; if it is changed on the page, list it in `uses`") from None
    with _field("uses"):
        for path in step.uses:
            if path != ASK:
                get(scene, path)


def _check_solution(exercise: Exercise, facts: Facts) -> None:
    step, scene = exercise.step, exercise.scene
    assert step.task
    solution, search, tried = flattened(step.task.solution), step.task.search, 1
    with _field("try.solution"):
        if not (solution or search):
            raise ValueError("it is missing; give a `solution`, a `search` or both")
        for path in (*solution, *search):
            if not is_allowed(path, step.free):
                raise ValueError(f"it sets `{path}`, which is not among the step's `controls` or `uses`")
        for path, value in exercise.with_numbers(solution, scene).items():
            if isinstance(value, str) and (quote := QUOTE.fullmatch(value)):
                facts.kind(quote[1])
            else:
                scene = applied(scene, {path: value})
    with _field("try.search"):
        for path, values in search.items():
            if not 0 < (tried := tried * len(values)) <= MOST_SEARCHED:
                raise ValueError(f"it must try from 1 to {MOST_SEARCHED} combinations")
            for value in values:
                applied(scene, {path: value})


def _check_question(question: Question, facts: Facts) -> None:
    if bool(question.choices) == (question.answer is not None):
        raise Fault("question", "give either `choices` or a numeric `answer`")
    if question.choices:
        rights = [choice.right for choice in question.choices]
        if len(rights) < 2 or not any(rights) or rights.count(True) > 1:
            raise Fault("question.choices", "give two or more, and mark exactly one with `right = true`")
        return
    for name, wanted in [("answer", answer_formula(question)), *(("slips", slip.answer) for slip in question.slips)]:
        with _field(f"question.{name}"):
            _need_numbers(facts, formula(wanted))


def texts(step: Step) -> Iterator[tuple[str, str]]:
    """Yield every text that may quote a fact, with its field."""
    yield "text", step.text
    yield from (("hints", hint) for hint in step.hints)
    yield from (("working", line) for line in step.working)
    if predict := step.predict:
        yield "predict.ask", predict.ask
        yield from (("predict.choices", choice) for choice in predict.choices)
    if task := step.task:
        yield "try.text", task.text
        yield from ((f"try.goals.{at}.hint", goal.hint) for at, goal in enumerate(task.goals, 1))
    if question := step.question:
        yield from (("question.ask", question.ask), ("question.hint", question.hint))
        yield from (("question.choices", text) for choice in question.choices for text in (choice.text, choice.hint))
        yield from (("question.choices.working", choice.working) for choice in question.choices)
        yield from (("question.slips", slip.hint) for slip in question.slips)
    if explain := step.explain:
        yield from (("explain.ask", explain.ask), ("explain.text", explain.text))
