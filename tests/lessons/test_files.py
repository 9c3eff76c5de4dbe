"""Lesson files as instructors write them, and scenes that are saved from the window."""

import re
from pathlib import Path

import numpy as np
import pytest

from guiapp.files.importing.opening import example_dataset
from guiapp.files.problems import FileProblem
from guiapp.lessons.catalogue.authoring import save_step
from guiapp.lessons.catalogue.library import library, load_lesson
from guiapp.lessons.definition.facts import FACTS, Facts
from guiapp.lessons.definition.scenes import applied, first_difference
from guiapp.lessons.exercises.student_seeds import assign
from guiapp.model import NearestNeighbours
from guiapp.session.bounds.state import EXPERIMENTS
from guiapp.session.capacity.state import EXPERIMENTS as CAPACITY
from guiapp.session.classify.state import Test as Split
from guiapp.session.classify.stepping import fully_pruned
from guiapp.session.data.points import PINNED
from guiapp.session.document import Document, first_scene
from guiapp.session.facts import SHAPE, WORDS
from guiapp.session.paths import put
from tests.lessons.solved import OWN_LESSON

pytestmark = pytest.mark.usefixtures("fixed_lessons")

STEP = "“mine.toml”, step 1 (“shallow”), field "


@pytest.fixture
def write(tmp_path):
    def write(old="", new="", encoding="utf-8"):
        assert old in OWN_LESSON
        (path := tmp_path / "mine.toml").write_text(OWN_LESSON.replace(old, new, 1), encoding=encoding)
        return path

    return write


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('title = "Shallow"', "", STEP + "`title`: it is missing"),
        ("point =", "piont =", STEP + "`piont`: there is no such field"),
        ('need = "leaves <= 4"', "need = 4", STEP + "`try.goals.1.need`: expected `str`"),
        ("leaves <= 4", "leafs <= 4", STEP + "`try.goals.1.need`: the classify page has no fact `leafs`; did you mean"),
        ("leaves <= 4", "leaves = 4", STEP + "`try.goals.1.need`: “leaves = 4” is not a condition"),
        ("leaves <= 4", "len(leaves) <= 4", STEP + "`try.goals.1.need`: “len(leaves) <= 4” is not a condition"),
        ("leaves <= 4", "best_box <= 4", "`best_box` is not a number"),
        ("leaves <= 4", "data.world_name == 'dics'", "there is no world called 'dics'"),
        ("{leaves} leaves", "{bias2} leaves", STEP + "`text`: the classify page has no fact `bias2`"),
        ('"disc"', '"dics"', STEP + "`scene`: `data.world_name`: there is no world called 'dics'"),
        ("data.world_name", "data.world", STEP + "`scene`: `data.world`: there is no such path"),
        ('world_name = "disc"', "noise = 15", STEP + "`scene`: `data.noise`: noise must be a number from 0 to 0.5"),
        ('data.world_name = "disc"', 'classify.learner = "box"', "such as `model`"),
        ("controls = [", "vary.data.noise = [0.1, 7]\ncontrols = [", STEP + "`vary`"),
        ("controls = [", 'controls = ["classify.tests", ', STEP + "`controls`: `classify.tests` has no control"),
        ("solution.classify.learner.max_depth", "solution.data.seed", STEP + "`try.solution`: it sets `data.seed`"),
        ("solution.classify.learner.max_depth = 2", "", STEP + "`try.solution`: it is missing"),
        ('answer = "training_error"', "", STEP + "`question`: give either"),
        ('answer = "training_error"', 'choices = [{ text = "a" }, { text = "b" }]', "mark exactly one"),
        ('id = "own"', 'id = "errors"', "a shipped lesson is called “errors” too"),
        ('id = "own"', 'id = "My own"', "“mine.toml”, field `id`: use up to 40 small letters"),
        ('"Shallow"', '"Shallow', "“mine.toml” is not valid TOML: Illegal character '\\n' (at line 7"),
    ],
)
def test_a_mistake_is_placed(write, old, new, said):
    with pytest.raises(FileProblem) as problem:
        load_lesson(write(old, new))
    assert said in str(problem.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("max_depth = 2", "max_depth = 9", "`try.solution`: it does not meet the goals"),
        ("leaves <= 4", "leaves >= 1", "`try.goals`: the untouched scene already meets them"),
        ("controls", 'claims = ["true_error < 1%"]\ncontrols', "`claims`: “true_error < 1%” is false"),
        ('"training_error"', '"undecided"', "`question.answer`: “undecided” has no value"),
    ],
)
def test_a_lesson_that_no_seed_can_save_is_refused(write, old, new, said, monkeypatch):
    monkeypatch.setattr("guiapp.lessons.exercises.student_seeds.MOST_SEEDS", 5)
    with pytest.raises(FileProblem) as problem:
        assign(load_lesson(write(old, new)), "Ada", "mine.toml")
    assert STEP + said in str(problem.value)


def test_a_seed_that_makes_a_claim_false_is_passed_over(write):
    lesson = load_lesson(write("controls", 'claims = ["training_error > 31%"]\ncontrols'))
    assignments = [assign(lesson, name) for name in "abcdef"]
    assert any(each.passed_over for each in assignments) and [each.seed for each in assignments] == [
        assign(lesson, name).seed for name in "abcdef"
    ]
    assert all(float(each.solutions[0].answer.rstrip("\u00a0%")) >= 31 for each in assignments)


def test_encodings_and_folders(write, tmp_path):
    assert list(library([write(encoding="utf-8-sig").parent]))[-1] == "own"
    (tmp_path / "other.toml").write_text(OWN_LESSON.replace("Mine", "Other"), encoding="utf-8")
    with pytest.raises(FileProblem, match="has the same one"):
        library([tmp_path])
    with pytest.raises(FileProblem, match="not UTF-8"):
        load_lesson(write(encoding="utf-16"))


@pytest.mark.parametrize(
    ("typed", "passed", "said"),
    [
        *((typed, True, "") for typed in ("12.5", " 12,5 % ", "12.5%", "13", "１２.５")),
        ("0.125", True, ""),
        *((typed, True, "") for typed in ("1/8", "8 / 62", "25/2 %", "about 1/8")),
        ("1/800", False, "too low"),
        *((typed, False, "Type a percentage") for typed in ("1/0", "1/", "1/2/4")),
        ("14", False, "too high"),
        ("11", False, "too low"),
        *((typed, False, "Type a percentage") for typed in ("twelve", "nan", "1e999", "9^9^9")),
    ],
)
def test_numbers_as_people_type_them(write, typed, passed, said):
    done = assign(load_lesson(write('"training_error"', '"12.5%"')), "Ada")
    verdict = done.exercises[0].check(done.solutions[0].changes, typed)
    assert verdict.passed == passed and said in verdict.hint


@pytest.mark.parametrize(
    ("answer", "typed", "passed", "is_try"),
    [
        ("1.75", "7/4", True, True),
        ("-1.75", "−7/4", True, True),
        ("1.75", "4/7", False, True),
        ("228\nwithin = 9", "227.5", True, True),
        ("228\nwithin = 9", "455/2", True, True),
        ("228\nwithin = 9", "1.250", False, False),
        ("228", "227.5", False, False),
        ("228", "456/2", True, True),
    ],
)
def test_fractions_and_rough_counts(write, answer, typed, passed, is_try):
    done = assign(load_lesson(write('"training_error"', answer)), "Ada")
    verdict = done.exercises[0].check(done.solutions[0].changes, typed)
    assert (verdict.passed, verdict.is_try) == (passed, is_try)


def edited(document, **changes):
    for path, value in changes.items():
        document = put(document, path.replace("__", "."), value)
    return document


def scenes():
    first = first_scene()
    painted = first.data.points.without(first.data.points.X[:, 0] < 0.5).added(np.array([[0.1, 7.0]]), True, PINNED)
    return [
        first,
        Document(),
        edited(first, data__examples=50, data__points=painted, classify__learner=NearestNeighbours(k=3)),
        edited(first, classify__activity="build", classify__tests=(Split("", 1, 0, 0.4),), truth_hidden=True),
        edited(fully_pruned(edited(first, classify__ties_prune=False)), classify__toggled=("L",)),
        edited(first, data=example_dataset("iris").but(title='A "quoted"\ntitle $x')),
        edited(
            first,
            data=first.data.changing("world_name", "painted").painting_truth(
                *np.array([[0.2, 50], [0.8, 90], [0.2, 30]]), True
            ),
        ),
        edited(first, page="compare", compare__preset="all", compare__entries__2__learner__max_depth=None),
        edited(first, page="regression", regression__examples=12, regression__side_by_side=True),
        edited(first, page="bias_variance", bias_variance__task="classifier", bias_variance__drawn=3),
        edited(first, page="bounds", bounds__experiment="union", bounds__bad_boxes=7),
    ]


def test_saved_scenes_come_back_as_steps_of_a_lesson_that_works(tmp_path):
    path, documents = tmp_path / "Week 3, Bäume.toml", scenes()
    assert [save_step(path, document, new=not at) for at, document in enumerate(documents)] == list(range(1, 12))
    for exercise, document in zip(assign(load_lesson(path), "Ada").exercises, documents, strict=True):
        assert exercise.scene.page == document.page and first_difference(exercise.scene, document) is None


def test_adding_a_step_keeps_what_the_instructor_wrote(write):
    path = write("[[step]]", "# My note\n[scene]\ndata.noise = 0.3\n\n[[step]]")
    before = path.read_text(encoding="utf-8")
    save_step(path, first_scene(), new=False)
    assert path.read_text(encoding="utf-8").startswith(before)
    assert first_difference(assign(load_lesson(path), "Ada").exercises[1].scene, first_scene()) is None
    path.write_text("not a lesson", encoding="utf-8")
    with pytest.raises(FileProblem):
        save_step(path, first_scene(), new=False)
    assert path.read_text(encoding="utf-8") == "not a lesson"


def test_every_fact_has_a_value_somewhere_and_fails_nowhere():
    first = first_scene()
    changes = [{"page": "bounds", "bounds.trials": 100, "bounds.experiment": name} for name, _ in EXPERIMENTS]
    changes += [{"classify.learner.model": "box", "classify.activity": name} for name in ("fit", "build", "versions")]
    changes += [
        {"classify.learner.model": "box", "classify.activity": "versions", "data.world_name": "box", "data.noise": 0}
    ]
    changes += [
        {"page": page, "data.examples": 0, "regression.examples": 0, "bias_variance.drawn": 0} for page in FACTS
    ]
    changes += [{"classify.learner.model": model} for model in ("boosting", "network", "bayes")]
    changes += [{"classify.learner.model": "svm", "classify.learner.kernel": "linear", "data.world_name": "moons"}]
    changes += [
        {"classify.learner.model": "svm", "classify.learner.kernel": "linear"}
        | {"data.world_name": "diagonal", "data.noise": 0, "data.examples": 12}
    ]
    changes += [{"classify.activity": "links", "classify.link_step": 2}]
    changes += [{"classify.learner.model": "forest", "classify.learner.trees": 5}]
    changes += [{"page": "regression", "regression.penalty": "lasso"}]
    changes += [{"page": "bias_variance", "bias_variance.regression.penalty": "ridge", "bias_variance.repeats": 5}]
    changes += [{"page": "capacity", "capacity.trials": 100, "capacity.experiment": name} for name, _ in CAPACITY]
    changes += [
        {"page": page, f"{owner}.test_share": 0.2, f"{page}.activity": "choose"}
        | {f"{page}.choosing.study": True, f"{page}.choosing.samples": 10}
        for page, owner in (("classify", "data"), ("regression", "regression"))
    ]
    changes += [{"page": "compare", "data.test_share": 0.2}]
    changes += [{"classify.learner.model": "logistic"}, {"classify.activity": "threshold"}]
    changes += [{"classify.learner.model": "perceptron", "data.world_name": "diagonal", "data.noise": 0}]
    changes += [{"page": "regression", "regression.activity": "descend"}]
    changes += [{"data.useless": 2, "classify.slice_row": [0.5, 100, 0.5, 0.5]}]
    valued = set()
    for document in (*scenes(), *(applied(first, each) for each in changes)):
        facts = Facts(document, document, {})
        for name, fact in FACTS[document.page].items():
            if (value := facts.value(name)) is not None:
                assert fact.kind == SHAPE or isinstance(value, str if fact.kind == WORDS else int | float)
                valued.add((document.page, name))
    assert not [(page, name) for page in FACTS for name in FACTS[page] if (page, name) not in valued]


def test_the_documented_example_works(tmp_path):
    text = (Path(__file__).parents[2] / "docs" / "lesson-files.md").read_text(encoding="utf-8")
    (path := tmp_path / "example.toml").write_text(re.search(r"```toml(.*?)```", text, re.DOTALL)[1], encoding="utf-8")
    done = assign(load_lesson(path), "Ada")
    assert done.exercises[0].check(*done.solutions[0]).passed
