import json
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from guiapp.files.formats import lab, records
from guiapp.files.formats.lab import VERSION, is_lab, load_lab, save_lab
from guiapp.files.formats.records import decode, encode
from guiapp.files.importing.opening import with_columns
from guiapp.files.problems import FileProblem
from guiapp.model.core.registry import LEARNERS
from guiapp.model.geometry import Rect
from guiapp.model.settings import settings_of
from guiapp.session.classify.analysis import analyse
from guiapp.session.data.dataset import ClassNames, Dataset
from guiapp.session.data.identity import RowSet, shared_count
from guiapp.session.data.points import MOST_POINTS, Points
from guiapp.session.document import Document, first_scene
from guiapp.session.fairness.verdict import verdict_on
from guiapp.session.paths import put
from guiapp.session.regression import fit as regression
from tests.files.make_sample import sample_document

HERE = Path(__file__).parent
SAMPLE = (HERE / "format-1.lab").read_bytes()
FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("sessions") / "wörk.lab"


def test_every_format_version_has_a_sample():
    assert {sample.stem for sample in HERE.glob("format-*.lab")} == {f"format-{n + 1}" for n in range(VERSION)}


def test_format_1_opens_with_its_values():
    document = load_lab(HERE / "format-1.lab")
    data, classify = document.data, document.classify
    assert (document.page, document.truth_hidden) == ("compare", True)
    assert (data.world_name, data.noise, data.seed, data.validation_share) == ("painted", 0.1, 7, 0.25)
    assert data.world.truth(np.array([[0.5, 100.0], [0.9, 10.0]])).tolist() == [True, False]
    assert (len(data.training), len(data.validation), data.questions) == (31, 11, 1)
    assert (data.points.X[-1].tolist(), data.points.y[-1], data.held_out[-1]) == ([0.125, 33.5], True, True)
    assert (classify.learner.key(), classify.learner.max_depth) == ("tree", 5)
    assert classify.learner_called("polynomial").degree == 4
    assert (classify.activity, classify.by_hand, classify.prune_step) == ("prune", True, 1)
    assert classify.tests == (("", 1, 0, 0.5), ("L", 0, 1, 80))
    assert (classify.answers, classify.toggled, classify.box) == (((0, False),), ("L",), Rect(0.25, 0.75, 50, 150))
    assert (len({entry.learner.key() for entry in document.compare.entries}), document.compare.folds) == (6, 4)
    assert (len(document.regression.points), document.regression.degree) == (12, 9)
    assert (document.bias_variance.task, document.bias_variance.repeats) == ("classifier", 50)
    assert (document.bounds.experiment, document.bounds.delta) == ("hoeffding", 0.1)


def test_format_2_opens_with_its_values():
    data = load_lab(HERE / "format-2.lab").data
    assert (data.features, data.used, data.columns.names) == (("width", "mass"), (0, 2), ("width", "height", "mass"))
    assert (len(data.training), len(data.validation), data.stratified) == (5, 3, True)
    assert (data.test.X.tolist(), data.test.y.tolist()) == ([[2.5, 102], [5.5, 105]], [False, True])
    other = with_columns(data, (1, 0))
    assert (other.test.X.tolist(), len(other.points)) == ([[4, 2.5], [25, 5.5]], 6)


def test_format_2_opens_with_its_test_rows_and_its_looks():
    document = load_lab(HERE / "looks-of-format-2.lab")
    analysis, data = analyse(document), document.data
    assert data.test.X[:, 1].tolist() == [2.5, 7.5, 10.5, 12.5, 15.5, 18.5] and analysis.test.error == 0.5
    assert analysis.verdict.label == "no longer fair: 2 looks" and analysis.choices["depth"].folds == 5
    assert shared_count(put(data, "test_share", 0.5).test.rows, data.test.rows) == 6
    assert put(data, "test_share", 0.0).points.X[:, 1].tolist() == [row + 0.5 for row in range(20)]
    judgement = regression.analyse(document.regression).fits[0].test
    assert judgement.error == pytest.approx(0.04458975522)
    assert verdict_on(document, "regression", [judgement])[::3] == (None, 1)


def test_a_table_of_format_1_keeps_its_split_until_it_is_reshuffled(path):
    path.write_bytes(SAMPLE.replace(b'"title":""', b'"title":"old.csv"', 1))
    old, data = load_lab(HERE / "format-1.lab").data, load_lab(path).data
    assert data.points == old.points and data.stratified and not old.stratified


@pytest.mark.parametrize(
    ("old", "new", "cause"), [(b'"axes":[0,2]', b'"axes":[0,3]', "in use"), (b',"height",', b",", "differ in length")]
)
def test_damage_to_a_tables_columns_is_named(path, old, new, cause):
    path.write_bytes((HERE / "format-2.lab").read_bytes().replace(old, new, 1))
    with pytest.raises(FileProblem, match=cause):
        load_lab(path)


def settings_in(record, path=""):
    """(path, Setting) for every declared setting of a record and of those within it."""
    if isinstance(record, msgspec.Struct):
        yield from ((path + name, setting) for name, setting in settings_of(type(record)).items())
        for name in record.__struct_fields__:
            yield from settings_in(getattr(record, name), f"{path}{name}.")
    elif isinstance(record, tuple):
        for index, item in enumerate(record):
            yield from settings_in(item, f"{path}{index}.")


def values_of(setting):
    if setting.choices:
        return st.sampled_from([value for value, _ in setting.choices])
    if isinstance(setting.step, int):
        numbers = st.integers(int(setting.low), int(min(setting.high, setting.low + 200)))
    else:
        numbers = st.floats(setting.low, setting.high)
    return st.none() | numbers if setting.none else numbers


@st.composite
def documents(draw):
    document = draw(
        st.sampled_from([Document, first_scene, sample_document, lambda: load_lab(HERE / "format-1.lab")])
    )()
    if draw(st.booleans()):
        m = draw(st.integers(0, 20))
        points = Points.of(draw(arrays(float, (m, 2), elements=FLOATS)), draw(arrays(bool, m)), 3)
        names = draw(st.tuples(st.text(), st.text()))
        data = Dataset(points, title=names[0], features=names, classes=ClassNames(*names), remarks=names)
        document = put(document, "data", data)
    document = put(document, "classify.learner", draw(st.sampled_from(list(LEARNERS.values())))())
    for _ in range(draw(st.integers(0, 12))):
        where, setting = draw(st.sampled_from(list(settings_in(document))))
        with suppress(ValueError):  # some settings rule out others
            document = put(document, where, draw(values_of(setting)))
    return document


@given(documents())
def test_random_documents_round_trip(path, document):
    save_lab(path, document)
    again = load_lab(path)
    assert again == document
    assert again.data.points.X.tobytes() == document.data.points.X.tobytes()


def test_defaults_are_written_out():
    def check(record, written):
        if isinstance(record, msgspec.Struct):
            for name in record.__struct_fields__:
                check(getattr(record, name), written[name])
        elif isinstance(record, tuple):
            for item, other in zip(record, written, strict=True):
                check(item, other)
        elif not isinstance(record, Points | RowSet | bytes):
            assert record == written

    for document in (Document(), sample_document()):
        check(document, json.loads(encode(document)))


def test_documents_can_be_embedded_and_may_hold_numpy_numbers():
    class HandIn(msgspec.Struct):
        scenes: list[Document]

    document = put(first_scene(), "classify.box", Rect(*np.array([0.1, 0.2, 3, 4])))
    assert decode(encode(HandIn([document, Document()])), HandIn) == HandIn([document, Document()])


def test_the_most_points_save_and_reopen(path):
    random = np.random.default_rng(0)
    data = Dataset.of_table(random.normal(size=(MOST_POINTS, 2)), random.random(MOST_POINTS) < 0.5)
    save_lab(path, Document(data=data))
    assert load_lab(path).data == data
    path.unlink()


@given(st.integers(0, len(SAMPLE) - 2))
def test_a_truncated_file_says_so(path, length):
    path.write_bytes(SAMPLE[:length])
    with pytest.raises(FileProblem, match="is damaged" if length else "is empty"):
        load_lab(path)


@given(st.lists(st.tuples(st.integers(0, len(SAMPLE) - 1), st.binary(max_size=2)), min_size=1, max_size=3))
def test_a_mutated_file_gives_a_message_or_a_sound_document(path, changes):
    data = bytearray(SAMPLE)
    for place, replacement in changes:
        data[place : place + 1] = replacement
    path.write_bytes(data)
    try:
        document = load_lab(path)
    except FileProblem as problem:
        assert "wörk.lab" in str(problem)
    else:
        assert decode(encode(document), Document) == document


def places(value):
    """(container, key) for every value in some JSON, with one item standing for a long list."""
    keys = value if isinstance(value, dict) else range(len(value))[:2] if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def test_any_value_in_any_place_gives_a_message_or_a_sound_document():
    content = json.loads(SAMPLE)["document"]
    refused = 0
    for container, key in list(places(content)):
        kept = container[key]
        for container[key] in (None, "x", -5, 10**400, [], {}):
            try:
                decode(json.dumps(content).encode(), Document)
            except FileProblem:
                refused += 1
        container[key] = kept
    assert refused > 1000


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version":1,', b'"version":99,"novelty":0,', "newer Overfit Lab"),
        (b'"overfit-lab"', b'"other"', "not an Overfit Lab session"),
        (b'"x":[', b'"x":[0.5,', "columns differ in length"),
        (b"0.125]", b"1e999]", "out of range"),
        (b"0.125]", b"NaN]", "malformed"),
        (b"0.125]", b"null]", "column `x`"),
        (b"-1.0]", b"7]", "ticket"),
        (b"-1]", b"-2]", "origin"),
        (b'"noise":0.1,', b'"noise":0.9,', "noise must be a number from 0 to 0.5"),
        (b'"noise":0.1,', b'"nose":0.1,', "unknown field `nose`"),
        (b'"painted"', b'"mars"', "no world called"),
        (b'"document":', b'"document":' + b"[" * 100_000, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(path, old, new, cause):
    assert old in SAMPLE
    path.write_bytes(SAMPLE.replace(old, new, 1))
    with pytest.raises(FileProblem, match=cause):
        load_lab(path)


def test_limits_are_named(monkeypatch):
    monkeypatch.setattr(records, "MOST_POINTS", 41)
    with pytest.raises(FileProblem, match="more than 41 points"):
        load_lab(HERE / "format-1.lab")
    monkeypatch.setattr(lab, "MOST_BYTES", 1000)
    with pytest.raises(FileProblem, match="larger than the limit"):
        load_lab(HERE / "format-1.lab")


def test_a_file_that_an_editor_has_saved_opens(path):
    path.write_text(json.dumps(json.loads(SAMPLE), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert load_lab(path) == load_lab(HERE / "format-1.lab")


def test_a_renamed_session_is_known(tmp_path):
    save_lab(tmp_path / "work.txt", Document())
    (tmp_path / "table.txt").write_text("1,2,a", encoding="utf-8")
    assert [is_lab(tmp_path / name) for name in ("work.txt", "table.txt", "none", ".")] == [True, False, False, False]


def test_work_that_would_not_reopen_never_replaces_a_file(path):
    save_lab(path, first_scene())
    nowhere = Points.of(np.array([[np.inf, 0]]), np.array([True]), 0)
    for where, value in (("classify.box", Rect(0, np.nan, 0, 1)), ("data.points", nowhere)):
        with pytest.raises(FileProblem, match="cannot be saved"):
            save_lab(path, put(Document(), where, value))
    assert load_lab(path) == first_scene()
