import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from guiapp.files.importing.examples import EXAMPLES
from tests.journeys.filing_user import FilingUser
from tests.journeys.user import LEFT, settle

CLEAR = "a<b,weight,ripe\n1,1,+\nNA,2,+\n3,3,-\n4,9,-\n"
WIDE = "kind,length,width,mass\n" + "".join(
    f"{('café', 'thé', '<b>jus')[i % 3]},{i}.5,{i * 2}.25,{100 + i}.5\n" for i in range(12)
)


@pytest.fixture
def user(user):
    return FilingUser(user)


@pytest.fixture
def table(tmp_path):
    def write(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


def test_a_clear_table_opens_at_once_tells_what_was_skipped_and_can_be_undone(user, table):
    user.click("page=bounds")
    before = user.document
    with user.answering(table(CLEAR)):
        user.click("open")
    data = user.document.data
    assert (user.document.page, data.features) == ("classify", ("a<b", "weight"))
    assert (data.points.X.tolist(), data.points.y.tolist()) == ([[1, 1], [3, 3], [4, 9]], [True, False, False])
    assert "Skipped 1 row (line 3" in user.news and user.find("table_details").text() == "1 row skipped"
    user.click("table_details")
    assert "Line 3: “a<b” is missing." in QApplication.activeModalWidget().findChild(QPlainTextEdit).toPlainText()
    user.click("close")
    user.click("undo")
    assert user.document == before and not user.modified and not user.sees("table_details")
    user.click("page=classify")
    assert not user.sees("table_details")
    user.click("redo")
    assert user.sees("table_details")
    user.click("page=bounds")
    assert not user.sees("table_details")


def test_saving_after_opening_a_table_keeps_the_earlier_session(user, table, tmp_path):
    user.paint()
    with user.answering(first := tmp_path / "first.lab"):
        user.keys("Ctrl+S")
    earlier = first.read_bytes()
    user.open(table(CLEAR))
    assert user.window.windowTitle().startswith("table")
    with user.answering(tmp_path / "second.lab"):
        user.keys("Ctrl+S")
    assert first.read_bytes() == earlier and (tmp_path / "second.lab").exists() and not user.modified


def test_an_unclear_table_asks_and_its_columns_can_be_chosen_again(user, table):
    before = user.document
    user.open(table(WIDE))
    user.click("reject")
    assert user.document is before
    user.come_back()
    user.open(table(WIDE))
    user.choose("y", 4)
    user.choose("positive", "<b>jus")
    assert "12 points: 4 are + and 8 are −." in user.text()
    assert QApplication.activeModalWidget().plot.marks("points")[0].X[0].tolist() == [0.5, 100.5]
    user.click("accept")
    data = user.document.data
    assert (data.features, data.classes.positive) == (("length", "mass"), "<b>jus")
    assert data.points.y.tolist() == [False, False, True] * 4

    user.slide("data.validation_share", 0.5)
    user.menu("Choose columns…")
    user.choose("x", 4)  # already up, so the two swap
    user.click("accept")
    data = user.document.data
    assert (data.features, data.classes.positive, data.validation_share) == (("mass", "length"), "<b>jus", 0.5)


def test_a_wrong_encoding_is_explained_and_can_be_put_right(user, table):
    user.open(table(WIDE, encoding="mac-roman"))
    user.choose("encoding", "utf-8")
    assert "not text in the encoding utf-8" in user.text() and not user.find("accept").isEnabled()
    user.choose("encoding", "mac-roman")
    user.choose("positive", "thé")
    user.click("accept")
    assert user.document.data.classes.positive == "thé"


def test_an_unsure_encoding_is_shown_until_one_is_chosen(user, table):
    user.open(table("temp °C,b,label\n" + "1.5,7.2,0\n6.2,2.2,1\n" * 20, encoding="cp1252"))
    assert "The encoding is unsure" in user.text()
    user.choose("encoding", "windows-1252")
    assert "The encoding is unsure" not in user.text()
    user.click("accept")
    assert user.document.data.features == ("temp °C", "b")


def test_a_first_row_that_could_be_either_is_asked_about(user, table):
    user.open(table("2019,2020,1\n1.5,7.2,0\n6.2,2.2,1\n"))
    assert "Is it a header?" in user.text() and "2 points" in user.text()
    user.choose("header", "no")
    user.click("accept")
    assert len(user.document.data.points) == 3


def test_one_click_takes_the_pair_that_separates_best(user, table):
    rows = [f"{n % 7}.5,{n % 3}.5,{n % 10}.5,{n // 10}.5,{int(n % 10 > n // 10)}\n" for n in range(100)]
    user.open(table("a,b,R&D,<b>d,label\n" + "".join(rows)))
    assert "Choose the test rows before the columns" in user.text() and "Best pairs" not in user.text()
    user.choose("test", 0.0)
    assert user.find("pair_1").text() == "R&&D × <b>d" and not user.find("pair_1").isChecked()
    user.click("pair_1")
    assert user.find("pair_1").isChecked()
    user.click("accept")
    assert user.document.data.features == ("R&D", "<b>d")


def test_a_doubtful_decimal_mark_is_asked_for(user, table):
    user.open(table("x;y;label\n1,234;5;1\n2,500;6;0\n"))
    assert "decimal mark" in user.text() and not user.find("accept").isEnabled()
    user.choose("decimal", ",")
    user.click("accept")
    assert user.document.data.points.X[:, 0].tolist() == [1.234, 2.5]


def test_a_workbook_with_two_tables_asks_for_the_sheet(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, shift in ((book.active, 0), (book.create_sheet("Later"), 10)):
        for cells in (("u", "v", "label"), (shift + 1.5, 2, 1), (shift + 3.5, 4, 0)):
            sheet.append(cells)
    book.save(tmp_path / "book.xlsx")
    user.open(tmp_path / "book.xlsx")
    assert not user.sees("encoding")
    user.choose("sheet", "Later")
    user.click("accept")
    assert user.document.data.points.X[:, 0].tolist() == [11.5, 13.5]


def test_a_second_file_validates_and_asks_when_its_columns_differ(user, table):
    user.open(table(CLEAR))
    with user.answering(table("ripe,weight,a<b\n+,50,60\n-,7,8\n", "second.csv")):
        user.menu("Open a validation file…")
    data = user.document.data
    assert (len(data.training), data.validation.X.tolist()) == (3, [[60, 50], [8, 7]])
    with user.answering(table("p,q,r\n5.5,6.5,good\n7.5,8.5,bad\n", "third.csv")):
        user.menu("Open a validation file…")
    user.choose("positive", "bad")
    user.click("accept")
    data = user.document.data
    assert (len(data.training), data.validation.y.tolist(), data.features) == (3, [False, True], ("a<b", "weight"))


def test_a_file_that_cannot_be_used_says_why_and_changes_nothing(user, table):
    before = user.document
    for text, cause in (("", "empty"), ("x,t\n1.5,2\n3.5,4\n", "Regression page"), ("<html><b>", "web page")):
        user.open(table(text))
        assert cause in user.dismiss()
    assert user.document is before


def test_cells_can_be_pasted(user):
    QApplication.clipboard().setText("")
    user.keys("Ctrl+V")
    assert "no table on the clipboard" in user.dismiss()
    QApplication.clipboard().setText(CLEAR.replace(",", "\t"))
    user.keys("Ctrl+V")
    assert (user.document.data.title, len(user.document.data.points)) == ("Pasted table", 3)


@pytest.mark.filterwarnings("ignore:.*QDrag:DeprecationWarning")  # older Qt has no other constructor
def test_a_file_can_be_dropped_on_the_plane_and_is_never_moved(user, table):
    mime, plane = QMimeData(), user.find("plane")
    mime.setUrls([QUrl.fromLocalFile(table(CLEAR))])
    place = plane.mapTo(user.window, QPoint(100, 100))
    for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
        event = kind(place, Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, mime, LEFT, Qt.ShiftModifier)
        QApplication.sendEvent(user.window.windowHandle(), event)
        assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction
    settle()
    assert user.document.data.title == "table.csv"


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_opens_with_its_credit(user, key):
    user.menu("Examples", EXAMPLES[key].title)
    assert user.document.data.title == EXAMPLES[key].title and EXAMPLES[key].credit in user.news


def test_two_columns_can_be_taken_for_regression(user, table):
    user.click("page=regression")
    with user.answering(table(WIDE + "thé,1.5,2.5,?\n")):
        user.click("take_columns")
    assert not user.sees("label") and not user.sees("positive")
    user.choose("y", 4)
    user.click("accept")
    state = user.document.regression
    (x, t), names, title, remarks = state.points.X.T, state.names, state.title, state.remarks
    assert (x[1], t[1], len(x), names, title) == (1.5, 101.5, 12, ("length", "mass"), "table.csv")
    assert "Line 14: “mass” is missing." in remarks


def test_the_regression_page_puts_a_column_called_x_across_and_links_to_its_skipped_rows(user, table):
    user.click("page=regression")
    with user.answering(table("y,x\n1.5,2.5\n3.5,4.5\n?,6.5\n")):
        user.click("take_columns")
    user.click("accept")
    assert user.document.regression.points.X.tolist() == [[2.5, 1.5], [4.5, 3.5]]
    assert user.find("table_details").text() == "1 row skipped"


def test_plain_ascii_needs_no_encoding(user, table):
    user.open(table(WIDE.replace("é", "e")))
    assert user.sees("accept") and not user.sees("encoding")
    user.click("accept")
