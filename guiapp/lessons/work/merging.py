"""Joins two copies of one student's work: lessons and steps add up, and the newer text wins."""

from datetime import UTC, datetime

from guiapp.lessons.exercises.student_seeds import seeds_of
from guiapp.lessons.work.hand_in import LONGEST_WORDS, HandIn, LessonWork, StepWork

_NEVER = datetime.min.replace(tzinfo=UTC)


def merged(ours: HandIn, theirs: HandIn) -> HandIn:
    """A tie goes to ours. Work on another name's data never displaces the student's own."""
    lessons = theirs.lessons | ours.lessons
    for key in ours.lessons.keys() & theirs.lessons.keys():
        copies = [ours.lessons[key], theirs.lessons[key]]
        copies = [work for work in copies if work.seed in seeds_of(ours.student, key)] or copies
        lessons[key] = _lesson(copies[0], copies[-1])
    return ours.but(lessons=lessons)


def _lesson(ours: LessonWork, theirs: LessonWork) -> LessonWork:
    # Solved steps carry their own seed and edition, so the two copies need not agree on those.
    newer = max(ours, theirs, key=lambda work: max((s.changed or _NEVER for s in work.steps.values()), default=_NEVER))
    both = {key: _step(work, theirs.steps[key]) for key, work in ours.steps.items() if key in theirs.steps}
    return newer.but(steps=theirs.steps | ours.steps | both)


def _step(ours: StepWork, theirs: StepWork) -> StepWork:
    further = max(ours, theirs, key=lambda work: (work.passed, work.tries, work.prediction > 0, work.changed or _NEVER))
    if ours.evidence and ours.evidence == theirs.evidence:  # one solution, which a changed lesson may have reopened
        further = max(ours, theirs, key=lambda work: (work.tries, work.changed or _NEVER))
    newer = max(ours, theirs, key=lambda work: (work.written or _NEVER, bool(work.words)))
    first = min((work for work in (ours, theirs) if work.kept), key=lambda work: work.kept or _NEVER, default=newer)
    # Words that were written elsewhere, after our explanation had been read, count as an addition.
    since = [work for work in (ours, theirs) if first.kept and (work.written or _NEVER) > first.kept]
    later = [work.words for work in since if work.words not in first.words + newer.added]
    return further.but(
        words=first.words,
        added="\n".join(filter(None, [newer.added, *later]))[:LONGEST_WORDS],
        kept=first.kept,
        written=newer.written,
        explained=ours.explained or theirs.explained,
        wrong_tries=max(ours.wrong_tries, theirs.wrong_tries),
    )


def replaced_texts(copy: HandIn, joined: HandIn) -> dict[str, str]:
    """The explanations in a copy that the joined work no longer holds."""
    kept = {
        f"{key}/{name}": step.words + step.added
        for key, work in joined.lessons.items()
        for name, step in work.steps.items()
    }
    return {place: words for place, words in copy.explanations.items() if words.strip() not in kept.get(place, "")}
