"""Every way of saving one small table gives the same examples."""

import pytest

from guiapp.files.problems import FileProblem, Unclear
from guiapp.files.tables import Choice, labelled, numeric_pair, read_table, read_text

POINTS = [[0.5, 120.0], [-0.25, 1300.5], [0.75, 0.0], [1.5, 90.0]]
LABELS = [True, False, True, False]
ROWS = "0.5,120,yes\n-0.25,1300.5,no\n0.75,0,yes\n1.5,90,no\n"
HEADER = "colour,weight,ripe\n"
CLEAN = HEADER + ROWS
CELLS = [
    ["colour", "weight", "ripe"],
    *([*point, "yes" if y else "no"] for point, y in zip(POINTS, LABELS, strict=True)),
]


def each_line(text, form, start=0):
    return "".join(form.format(line, number) + "\n" for number, line in enumerate(text.splitlines(), start))


NAMED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs for alignment": CLEAN.replace(",", "\t").replace("0.5\t1", "0.5\t\t1").replace("1.5\t", "1.5\t\t"),
    "padded": each_line(CLEAN.replace(",", "   "), "  {} "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": each_line(CLEAN.replace(",", '","').replace(".", ","), '"{}"'),
    "single quotes": each_line(CLEAN.replace(",", "','"), "'{}'"),
    "thousands": CLEAN.replace("1300.5", '"1,300.5"'),
    "thousands with points": CLEAN.replace(",", ";").replace(".", ",").replace("1300", "1.300"),
    "typed with either mark": CLEAN.replace(",", ";").replace("0.75", "0,75"),
    "stray spaces": CLEAN.replace(",", " , "),
    "minus sign": CLEAN.replace("-", "−"),
    "mixed case": CLEAN.replace("120,yes", "120,YES").replace("90,no", "90, No"),
    "title": "Fruit, weighed in spring\n\n" + CLEAN,
    "title over spaces": "My fruit basket\n" + CLEAN.replace(",", " "),
    "padded metadata": "Fruit,,\nYear,2024,\n,,\n" + CLEAN,
    "metadata like data": "10,20,scales\n" + CLEAN,
    "full-width commas": CLEAN.replace(",", "，"),
    "comments": "# weighed 1, 2, 3 times\n" + CLEAN.replace("0.75", "# again\n#0.1,5,no\n0.75") + "# end",
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "units row": HEADER + "(0-1),g,\n" + ROWS,
    "numpy header": "# " + CLEAN.replace(",", " "),
    "numpy header with commas": "# " + CLEAN,
    "pandas": "," + HEADER + each_line(ROWS, "{1},{0}"),
    "R write.csv": '"",' + HEADER + each_line(ROWS, '"{1}",{0}', 1),
    "R write.table": ('"colour","weight","ripe"\n' + each_line(ROWS, '"{1}",{0}', 1)).replace(",", " "),
    "id": "ID," + HEADER + each_line(ROWS, "{1},{0}", 101),
    "empty rows and columns": ",,,,,\n" + each_line(CLEAN.replace(",", ",,"), ",{},\n\n"),
    "remarks": 'colour,weight,ripe,remark\n0.5,120,yes,"two\nlines"\n' + ROWS.split("\n", 1)[1],
    "markdown": each_line((HEADER + "---,---,---\n" + ROWS).replace(",", " | "), "| {} |"),
    "arff": "% about\n@RELATION r\n@attribute 'colour' real\n@attribute weight numeric\n@attribute ripe {yes,no}\n"
    "@data\n% rows\n" + ROWS.replace("yes", "'yes'"),
    "keel": "@relation r\n@attribute colour real[0,1]\n@attribute weight real [0, 9]\n@attribute ripe{yes,no}\n"
    "@inputs colour, weight\n@outputs ripe\n@data\n" + ROWS.replace(",", ", "),
    "orange": "colour\tweight\tripe\tn\nc\tcontinuous\tyes no\tc\n\t\tclass\tmeta\n"
    + each_line(ROWS, "{},{}").replace(",", "\t"),
    "orange without flags": (HEADER + "continuous,continuous,discrete\n,,\n" + ROWS).replace(",", "\t"),
    "orange prefixes": ("C#colour,C#weight,cD#ripe\n" + ROWS).replace(",", "\t"),
}  # fmt: skip
UNNAMED = {
    "no header": ROWS,
    "no header, decimal commas": ROWS.replace(",", ";").replace(".", ","),
    "title only": "Fruit\n" + ROWS,
    "numbered by pandas": "0,1,2\n" + ROWS.replace("yes", "1").replace("no", "0"),
    "years for names": "2019,2020,class\n" + ROWS,
    "libsvm": "+1 1:0.5 2:120\n-1 1:-0.25 2:1300.5 # heavy\n1 1:0.75\n-1 1:1.5 2:90\n",
    "libsvm from zero": "# made\n1 0:0.5 1:120\n0 0:-0.25 1:1300.5\n1 0:0.75\n0 0:1.5 1:90\n",
}


def assert_is_the_table(table, names=("colour", "weight")):
    data = labelled(table)
    assert (data.X.tolist(), data.y.tolist(), data.skipped, data.roles) == (POINTS, LABELS, (), None)
    assert names is None or data.names == names


@pytest.mark.parametrize("form", NAMED)
def test_untidy_files_give_the_clean_examples(form, saved):
    assert_is_the_table(read_table(saved(NAMED[form])))


@pytest.mark.parametrize("form", UNNAMED)
def test_files_without_names(form):
    assert_is_the_table(read_text(UNNAMED[form]), names=None)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", ("Größe", "密度")),
        ("utf-16", ("Größe", "密度")),
        ("cp1252", ("Größe", "Gewicht für Äpfel")),
        ("gbk", ("西瓜的密度", "西瓜的含糖率")),
    ],
)
def test_encodings(encoding, names, saved):
    assert_is_the_table(read_table(saved(f"{names[0]},{names[1]},ripe\n{ROWS}".encode(encoding))), names)


def test_the_encoding_can_be_given(saved):
    path = saved(f"цвет,вес,ripe\n{ROWS}".encode("cp866"))
    assert_is_the_table(read_table(path, encoding="cp866"), ("цвет", "вес"))
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(Unclear) as caught:
            read_table(path, encoding=wrong)
        assert caught.value.topic == "encoding"


def test_what_is_set_aside_is_told():
    table = read_text("Fruit\nSpring\n," + HEADER + each_line(ROWS, "{1},{0}") + "# end\n")
    assert table.notes == ["Set aside as titles or comments: lines 1–2, 8.", "Set aside as row numbers: “column 1”."]
    assert table.lines.tolist() == [4, 5, 6, 7]
    assert table.preview[1] == ["1", "-0.25", "1300.5", "no"]
    assert [column.numeric for column in table.columns] == [True, True, True, False]
    assert table.column("RIPE").classes == (("yes", 2), ("no", 2))


def test_workbooks_are_known_by_content(saved, xlsx, ods):
    assert_is_the_table(read_table(saved(xlsx({"Fruit": CELLS}), "misnamed.csv")))
    assert_is_the_table(read_table(saved(ods(CELLS), "fruit.ods")))
    assert_is_the_table(read_table(saved(CLEAN, "misnamed.xls")))


def test_the_sheet_with_the_table_is_found_and_keeps_its_row_numbers(saved, xlsx):
    rows = [[], [], [None, "Fruit"], [], *([None, *row] for row in CELLS)]
    table = read_table(saved(xlsx({"About": [["Weighed in", 2024]], "Fruit": rows})))
    assert_is_the_table(table)
    assert (table.sheet, table.sheets, table.lines.tolist()) == ("Fruit", ("About", "Fruit"), [6, 7, 8, 9])


def test_two_sheets_with_tables_need_a_choice(saved, xlsx):
    path = saved(xlsx({"Old": CELLS[:3], "New": CELLS}))
    with pytest.raises(Unclear) as caught:
        labelled(read_table(path))
    assert (caught.value.topic, caught.value.candidates) == ("sheet", ("Old", "New"))
    assert_is_the_table(read_table(path, sheet="new"))
    assert_is_the_table(read_table(path, sheet=2))
    with pytest.raises(Unclear, match="no sheet “Newer”"):
        read_table(path, sheet="Newer")


def test_regression_data_after_a_long_preamble():
    preamble = "Data (lines 61 to 81)\n\n" + "".join(f"   B{n}   1.0   0.0\n" for n in range(11))
    rows = "".join(f"  {x**5}  {x}\n" for x in range(21))
    pair = numeric_pair(read_text(preamble + "Residual 71 0.7E-03 0.1E-04\n\nData:  y   x\n" + rows))
    assert (pair.x.tolist(), pair.y.tolist()) == (list(range(21)), [x**5 for x in range(21)])


def test_classes_that_start_like_comments_are_kept():
    data = labelled(read_text("ink,x,y\n#f00,1,2\n#00f,3,4\n#f00,5,6\n"), Choice(positive="#F00"))
    assert data.y.tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("colour,weight,ripe\n0,5,120,yes\n0,25,130,no\n", "names 3 columns, but the rows have 4"),
        ("colour,weight,ripe\n7,5,120,yes\n2,25,130,no\n", "names 3 columns, but the rows have 4"),
        (CLEAN.replace("120,yes", '120,"yes'), "line 2 is not closed"),
        ("1 1:2 2:3 3:4\n0 1:1 2:2 3:1\n", "two features"),
        ("@relation r\n@attribute a real\n", "no @data"),
        ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse"),
        ('{"points": [[1, 2, 1], [3, 4, 0]]}', "JSON"),
        ("x,y,c\n1,2 g,yes\n3,4 g,no\n", "“2 g”"),
        ("x,y,ripe\n1.5,2.5,\n3.5,4.5,\n", "“ripe” is empty"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(FileProblem, match=cause):
        labelled(read_text(text))
