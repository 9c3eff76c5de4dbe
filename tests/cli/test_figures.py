import csv
import os
import re
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

from guiapp.files.formats.lab import save_lab
from guiapp.session.document import first_scene
from guiapp.session.paths import put
from guiapp.session.text.phrases import percent


def words(svg):
    return " ".join(text for element in ElementTree.fromstring(svg).iter() if (text := (element.text or "").strip()))


def report_words(path):
    page = Path(path).read_text(encoding="utf-8")
    pattern = r"data:image/svg\+xml;base64,([^\"]*)"
    return " ".join([re.sub(pattern, "", page), *(words(b64decode(each)) for each in re.findall(pattern, page))])


def test_drawing_needs_no_display_and_leaves_nothing_behind(shell, home):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith("QT_")}
    line = "fit fruit.csv --max-depth 2 --figure a.png --pruning-pdf b.pdf --report c.html"
    done = subprocess.run([sys.executable, "-m", "guiapp", *line.split()], capture_output=True, env=bare)
    assert (done.returncode, done.stderr) == (0, b"")
    assert [Path(name).read_bytes()[:4] for name in ("a.png", "b.pdf", "c.html")] == [b"\x89PNG", b"%PDF", b"<!DO"]
    assert not list(home.iterdir())


def test_the_figure_is_vectors_with_the_printed_errors_and_a_legend(shell):
    found = shell.fit("scene.lab --prune --figure out.svg")
    svg = Path("out.svg").read_bytes()
    assert b"<image" not in svg
    for text in (f"Leaves: {found['leaves']}.", percent(found["true_error"]), "Not sweet", "weight (g)"):
        assert text in words(svg)


def test_the_pruning_pdf_has_a_page_for_each_step(shell):
    splits = shell.fit("fruit.csv --max-depth 3 --pruning-pdf out.pdf")["leaves"] - 1
    pdf = Path("out.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\s", pdf)) == splits > 2
    assert b"/Subtype /Image" not in pdf
    assert "single leaf" in shell.refusal("fit fruit.csv --max-depth 0 --pruning-pdf no.pdf --rules no.txt")
    assert not list(Path().glob("no.*"))


def test_the_pruning_pdf_holds_many_points_once(shell):
    save_lab("many.lab", put(first_scene(), "data.examples", 2000))
    sizes = []
    for depth in (2, 4):
        splits = shell.fit(f"many.lab --max-depth {depth} --pruning-pdf out.pdf")["leaves"] - 1
        pdf = Path("out.pdf").read_bytes()
        assert len(re.findall(rb"/Type /Page\s", pdf)) == splits
        sizes.append((splits, pdf.count(b"/Subtype /Image")))
    assert sizes[0][0] < sizes[1][0] and sizes[0][1] == sizes[1][1] > 0


def test_the_charts_numbers_are_those_worked_out_without_drawing(shell):
    shell.fit("scene.lab --curves plain.csv")
    shell.fit("scene.lab --curves drawn.csv --view depth")
    assert Path("plain.csv").read_bytes() == Path("drawn.csv").read_bytes()
    rows = list(csv.DictReader(Path("plain.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert float(rows[3]["validation"]) == pytest.approx(shell.fit("scene.lab --max-depth 3")["validation_error"])


def test_views_are_listed_and_chosen_by_name(shell):
    names = shell("fit fruit.csv --view list").out.splitlines()
    assert {"classify/diagram", "compare/all_planes"} < set(names)
    assert shell(["fit", "scene.lab", "--view", "regression/error by degree", "--figure", "out.svg"]).status == 0
    assert "Error by degree" in words(Path("out.svg").read_bytes())
    assert "Several views match" in shell.refusal("fit fruit.csv --view error --figure no.png")
    assert "There is no view “tree”" in shell.refusal("fit fruit.csv --model box --view tree --figure no.png")
    assert "saved session" in shell.refusal("fit fruit.csv --view regression --figure no.png")
    assert "no curves" in shell.refusal("fit fruit.csv --view tree --curves no.csv")


@pytest.mark.parametrize(
    ("view", "keys"), [("regression/residuals", ("training", "validation")), ("bias_variance/the fits", ("truth f",))]
)
def test_plots_that_lean_on_their_neighbours_stand_alone(shell, view, keys):
    assert shell(["fit", "scene.lab", "--view", view, "--figure", "out.svg"]).status == 0
    texts = {(element.text or "").strip() for element in ElementTree.parse("out.svg").iter()}
    assert texts >= {"x", *keys}


def test_a_hidden_truth_stays_hidden(shell):
    shown = shell.fit("scene.lab --report shown.html")
    secrets = ("true boundary", "disc", "noise", f"true {percent(shown['true_error'])}")
    assert all(secret in report_words("shown.html") for secret in secrets)
    save_lab("hidden.lab", put(first_scene().but(truth_hidden=True), "regression.truth_hidden", True))
    found = shell.fit("hidden.lab --report classify.html --curves a.csv --rules b.txt --python c.py --graphviz d.dot")
    shell.fit("hidden.lab --view compare --report compare.html")
    shell.fit("hidden.lab --view regression --report regression.html")
    assert found["true_error"] is None
    for name in ("classify.html", "compare.html", "regression.html", "a.csv", "b.txt", "c.py", "d.dot"):
        text = report_words(name) if name.endswith("html") else Path(name).read_text(encoding="utf-8")
        assert not [secret for secret in (*secrets, ",true", "Sine", "truth f", "Noise") if secret in text], name


def test_markup_in_names_stays_text(shell):
    rows = "".join(f"{x},{x * 7 % 5},{'<5' if x < 6 else '=1+1'}\n" for x in range(12))
    Path("odd.csv").write_text("a<b,<script>&amp;\x01,class\n" + rows, encoding="utf-8")
    shell.fit("odd.csv --positive <5 --figure out.svg --report out.html")
    assert all(text in words(Path("out.svg").read_bytes()) for text in ("a<b", "<script>&amp;", "<5", "=1+1"))
    page = Path("out.html").read_text(encoding="utf-8")
    assert "a&lt;b" in page and "<script" not in page
    assert not re.search(r'(src|href)="(?!data:)', page)
