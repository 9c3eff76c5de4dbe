"""A lesson as its TOML file declares it. docs/lesson-files.md describes every field."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

Changes = dict[str, Any]
"""Values by path, in the order in which they are set. A scene, a solution and a student's work are all Changes."""

Id = Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,39}\Z")]
Words = Annotated[str, Meta(min_length=1, max_length=2000)]
Title = Annotated[str, Meta(min_length=1, max_length=80)]


class Part(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Prediction(Part, frozen=True, kw_only=True):
    """Never marked: it is there to be surprised by."""

    ask: Words
    choices: Annotated[tuple[Words, ...], Meta(min_length=2, max_length=6)]
    answer: Annotated[int, Meta(ge=1)]
    cover: tuple[str, ...] = ()
    """The parts of the window that would give it away."""


class Goal(Part, frozen=True, kw_only=True):
    need: str
    hint: Words


class Task(Part, frozen=True, kw_only=True):
    text: Words
    goals: Annotated[tuple[Goal, ...], Meta(min_length=1)]
    solution: Changes = field(default_factory=dict)
    search: dict[str, list[Any]] = field(default_factory=dict)
    """After the solution, these values are tried in turn until the goals are met."""


class Choice(Part, frozen=True, kw_only=True):
    text: Words
    right: bool | str = False
    """A condition, if that depends on the student's data."""
    hint: str = ""


class Slip(Part, frozen=True, kw_only=True):
    """A wrong number that has a hint of its own."""

    answer: str | float
    hint: Words


class Question(Part, frozen=True, kw_only=True):
    ask: Words
    choices: Annotated[tuple[Choice, ...], Meta(max_length=6)] = ()
    answer: str | float | None = None
    within: Annotated[float, Meta(ge=0)] | None = None
    slips: tuple[Slip, ...] = ()
    hint: str = ""


class Explanation(Part, frozen=True, kw_only=True):
    text: Words
    ask: str = ""
    """For the student's own words, which come before the text is shown."""


class Step(Part, frozen=True, kw_only=True):
    id: Id
    title: Title
    text: Words
    scene: Changes = field(default_factory=dict)
    vary: dict[str, Any] = field(default_factory=dict)
    controls: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    """What the student changes on the page itself."""
    point: str = ""
    cover: tuple[str, ...] = ()
    """The parts of the window that stay hidden until the step is solved."""
    what_if: dict[str, Changes] = field(default_factory=dict)
    claims: tuple[str, ...] = ()
    predict: Prediction | None = None
    task: Task | None = field(default=None, name="try")
    question: Question | None = None
    explain: Explanation | None = None

    @property
    def free(self) -> tuple[str, ...]:
        """The paths that the student may change."""
        return tuple(path for path in (*self.controls, *self.uses) if path != CARD)


CARD = "card"
"""Among a step's controls: the learner's three parts."""


class Lesson(Part, frozen=True, kw_only=True):
    id: Id
    title: Title
    summary: Annotated[str, Meta(max_length=300)] = ""
    minutes: Annotated[int, Meta(ge=1, le=600)] = 5
    scene: Changes = field(default_factory=dict)
    vary: dict[str, Any] = field(default_factory=dict)
    steps: Annotated[tuple[Step, ...], Meta(min_length=1, max_length=50)] = field(name="step")


class Fault(ValueError):
    """Something is wrong with one field of one step."""

    def __init__(self, field: str, cause: object) -> None:
        self.field, self.cause = field, str(cause).rstrip(".")
        super().__init__(f"field `{field}`: {self.cause}")
