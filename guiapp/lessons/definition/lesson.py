"""These records hold a lesson as its TOML file declares it. docs/lesson-files.md describes every field."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Changes = dict[str, Any]
"""Changes are values by path, set in order. A scene, a solution and a student's work are all Changes."""

Id = Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,39}\Z")]
Words = Annotated[str, Meta(min_length=1, max_length=2000)]
Title = Annotated[str, Meta(min_length=1, max_length=80)]
FormulaText = Annotated[str, Meta(min_length=1, max_length=300)]


class LessonPart(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Prediction(LessonPart, frozen=True, kw_only=True):
    """A prediction is never marked. It is there to be surprised by."""

    ask: Words
    choices: Annotated[tuple[Words, ...], Meta(min_length=2, max_length=6)]
    answer: Annotated[int, Meta(ge=1)]
    cover: tuple[str, ...] = ()
    """These parts of the window would give it away."""


class Goal(LessonPart, frozen=True, kw_only=True):
    need: str
    hint: Words


class Task(LessonPart, frozen=True, kw_only=True):
    text: Words
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    solution: Changes = field(default_factory=dict)
    search: dict[str, list[Any]] = field(default_factory=dict)
    """After the solution, these values are tried in turn until the goals are met."""


class AnswerChoice(LessonPart, frozen=True, kw_only=True):
    text: Words
    right: bool | str = False
    """This is a condition if it depends on the student's data."""
    accept: str = ""
    """Under this condition it passes although another is the right one, as in a near tie."""
    hint: str = ""
    working: str = ""
    """This ends a closing question's working when this choice is the right one."""
    essential: bool = False
    """This choice is the lesson's point, so it is right at least once in every run of a closing question."""


class Slip(LessonPart, frozen=True, kw_only=True):
    """A slip is a wrong number that has a hint of its own."""

    answer: str | float
    hint: Words


class Question(LessonPart, frozen=True, kw_only=True):
    ask: Words
    choices: Annotated[tuple[AnswerChoice, ...], Meta(max_length=6)] = ()
    answer: str | float | None = None
    within: Annotated[float, Meta(ge=0)] | None = None
    slips: tuple[Slip, ...] = ()
    hint: str = ""


class Explanation(LessonPart, frozen=True, kw_only=True):
    text: Words
    ask: str = ""
    """This asks for the student's own words, which come before the text is shown."""


class Code(LessonPart, frozen=True, kw_only=True):
    """This names one function of a starter for the student to write."""

    starter: str
    function: str
    gap: Words
    """The editor starts with this text."""


class Number(LessonPart, frozen=True, kw_only=True):
    """A step's own number is drawn from a list or a range, or is worked out from other facts."""

    values: tuple[float, ...] = ()
    low: float | None = field(default=None, name="from")
    high: float | None = field(default=None, name="to")
    step: Annotated[float, Meta(gt=0)] = 1
    formula: FormulaText | None = None
    kind: Literal["count", "share", "number"] | None = field(default=None, name="as")


Numbers = Annotated[dict[str, tuple[float, ...] | FormulaText | Number], Meta(max_length=40)]
Cases = Annotated[tuple[Changes, ...], Meta(max_length=50)]
Working = Annotated[tuple[Words, ...], Meta(max_length=20)]


class Step(LessonPart, frozen=True, kw_only=True):
    id: Id
    title: Title
    text: Words
    scene: Changes = field(default_factory=dict)
    vary: dict[str, Any] = field(default_factory=dict)
    controls: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    """The student changes these paths on the page itself."""
    point: str = ""
    cover: tuple[str, ...] = ()
    """These parts of the window stay hidden until the step is solved."""
    what_if: dict[str, Changes] = field(default_factory=dict)
    claims: tuple[str, ...] = ()
    numbers: Numbers = field(default_factory=dict)
    cases: Cases = ()
    """The seed picks one, which is set after the scene."""
    hints: tuple[Words, ...] = ()
    """Each helps more than the one before."""
    reveal: Changes | None = None
    """These values are set once the step is solved."""
    closing: bool = False
    in_a_row: Annotated[int, Meta(ge=1, le=10)] | None = None
    right_answers: Annotated[int, Meta(ge=1, le=10)] | None = None
    """So many typed numbers must be right, with any misses between them."""
    shows: tuple[str, ...] = ()
    """A closing question leaves only these parts of the page uncovered."""
    working: Working = ()
    """These lines work out a closing question with its numbers. They quote the facts of the solved scene."""
    predict: Prediction | None = None
    task: Task | None = field(default=None, name="try")
    code: Code | None = None
    question: Question | None = None
    explain: Explanation | None = None

    @property
    def free(self) -> tuple[str, ...]:
        """Return the paths that the student may change."""
        return tuple(path for path in (*self.controls, *self.uses) if path != CARD)


CARD = "card"
"""Among a step's controls, this shows the learner's three parts."""


class PaperForm(LessonPart, frozen=True, kw_only=True):
    """Each field that is given replaces that of the closing step on an exam paper. With a question, it stands alone."""

    text: Words
    scene: Changes | None = None
    vary: dict[str, Any] | None = None
    cases: Cases | None = None
    numbers: Numbers | None = None
    what_if: dict[str, Changes] | None = None
    claims: tuple[str, ...] | None = None
    shows: tuple[str, ...] | None = None
    working: Working | None = None
    question: Question | None = None


class Lesson(LessonPart, frozen=True, kw_only=True):
    id: Id
    title: Title
    format: Literal[1, 2] = 1
    """In format 1, all text is plain."""
    track: Annotated[str, Meta(max_length=80)] = ""
    summary: Annotated[str, Meta(max_length=300)] = ""
    minutes: Annotated[int, Meta(ge=1, le=600)] = 5
    builds_on: Annotated[tuple[Id, ...], Meta(max_length=10)] = ()
    """These are the ids of the lessons to take first."""
    scene: Changes = field(default_factory=dict)
    vary: dict[str, Any] = field(default_factory=dict)
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=50)] = field(name="step")
    paper: PaperForm | None = None


class Track(LessonPart, frozen=True, kw_only=True):
    id: str
    title: str
    plan: str = ""


class Fault(ValueError):
    """Something is wrong with one field of one step."""

    def __init__(self, field: str, cause: object) -> None:
        self.field, self.cause = field, str(cause).rstrip(".")
        super().__init__(f"field `{field}`: {self.cause}")
