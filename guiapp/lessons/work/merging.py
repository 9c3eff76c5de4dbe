"""Joins two copies of one student's work. Lessons and steps add up, and no typed text is dropped unseen."""

from collections.abc import Iterable

from guiapp.lessons.exercises.student_seeds import seeds_of
from guiapp.lessons.work.hand_in import NEVER, TYPED_FIELDS, HandIn, LessonWork, ReplacedText, Stamp, StepWork


def merged(ours: HandIn, theirs: HandIn) -> HandIn:
    """Return the work of both copies. A tie goes to ours, and work on another name's data displaces nothing."""
    lessons = theirs.lessons | ours.lessons
    for lesson_id in ours.lessons.keys() & theirs.lessons.keys():
        copies = [ours.lessons[lesson_id], theirs.lessons[lesson_id]]
        own_copies = [work for work in copies if work.seed in seeds_of(ours.student, lesson_id)] or copies
        lessons[lesson_id] = _merged_lesson(own_copies[0], own_copies[-1])
    course = max(ours.course, theirs.course, key=lambda steps: sum(steps.values()))
    return ours.but(lessons=lessons, course=course)


def _merged_lesson(ours: LessonWork, theirs: LessonWork) -> LessonWork:
    # Solved steps carry their own seed and edition, so the two copies need not agree on those.
    newer = max(ours, theirs, key=lambda work: max((s.changed or NEVER for s in work.steps.values()), default=NEVER))
    both = {key: _merged_step(work, theirs.steps[key]) for key, work in ours.steps.items() if key in theirs.steps}
    return newer.but(steps=theirs.steps | ours.steps | both, outlines=theirs.outlines | ours.outlines)


def _merged_step(ours: StepWork, theirs: StepWork) -> StepWork:
    if ours == theirs:
        return ours
    if ours.evidence and ours.evidence == theirs.evidence:  # It is one solution, which a changed lesson may reopen.
        further = max(ours, theirs, key=lambda work: (work.tries, work.changed or NEVER))
    else:
        further = max(ours, theirs, key=lambda w: (w.passed, w.tries, w.prediction > 0, w.changed or NEVER))
    texts, stamps = {}, {}
    replaced = [*ours.replaced, *theirs.replaced]
    for field in TYPED_FIELDS:
        winner, loser = _winner_and_loser(ours, theirs, field)
        won, lost = winner.stamp(field), loser.stamp(field)
        texts[field] = winner.text(field)
        if winner.text(field) is None:
            continue
        stamps[field] = won.joined(lost)
        if (text := loser.text(field)) and not _was_typed_over(lost, won):
            replaced.append(ReplacedText(field=field, text=text, typist=lost.typist, time=lost.time))
    return further.but(
        **texts,
        stamps=stamps,
        replaced=_latest_of_each_typist(replaced, texts, stamps),
        kept=min(filter(None, (ours.kept, theirs.kept)), default=None),
        written=max(filter(None, (ours.written, theirs.written)), default=None),
        explained=ours.explained or theirs.explained,
        wrong_tries=max(ours.wrong_tries, theirs.wrong_tries),
    )


def _was_typed_over(old: Stamp, new: Stamp) -> bool:
    """Return whether the new text's copy has dealt with the old text, and not the other way round."""
    return new.has_seen(old) and not old.has_seen(new)


def _winner_and_loser(ours: StepWork, theirs: StepWork, field: str) -> tuple[StepWork, StepWork]:
    """Return first the copy whose text stays. That is the newer, but the explanation that was fixed first stays."""
    if field == "words" and ours.kept != theirs.kept:
        winner = min((work for work in (ours, theirs) if work.kept), key=lambda work: work.kept or NEVER)
    elif ours.text(field) is None or theirs.text(field) is None:
        winner = theirs if ours.text(field) is None else ours
    elif _was_typed_over(theirs.stamp(field), ours.stamp(field)):
        winner = ours
    elif _was_typed_over(ours.stamp(field), theirs.stamp(field)):
        winner = theirs
    else:
        winner = max(ours, theirs, key=lambda w: (bool(w.text(field)), w.stamp(field).time, w.text(field)))
    return (ours, theirs) if winner is ours else (theirs, ours)


def _latest_of_each_typist(
    replaced: Iterable[ReplacedText], texts: dict[str, str | None], stamps: dict[str, Stamp]
) -> tuple[ReplacedText, ...]:
    """Leave out each text that its own typist went on to change, and each that is the step's text anyway."""
    latest = {(each.field, each.typist): each for each in sorted(replaced, key=lambda each: (each.time, each.text))}
    return tuple(
        each
        for each in latest.values()
        if not (
            (stamp := stamps.get(each.field))
            and stamp.typist == each.typist
            and (stamp.time > each.time or each.text == texts[each.field])
        )
    )


def replaced_texts(copy: HandIn, joined: HandIn) -> dict[str, str]:
    """Return, by "lesson/step", the explanations, notes and code of a copy that the joined work has other text for."""
    found = {}
    for lesson_id, work in copy.lessons.items():
        for step_id, step in work.steps.items():
            now = joined.lessons[lesson_id].step(step_id)
            texts = {field: step.text(field) or "" for field in TYPED_FIELDS}
            if lost := [text for field, text in texts.items() if text.strip() not in (now.text(field) or "")]:
                found[f"{lesson_id}/{step_id}"] = "\n".join(lost)
    return found
