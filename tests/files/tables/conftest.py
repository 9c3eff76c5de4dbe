import io
import zipfile

import openpyxl
import pytest


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file and returns its path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def xlsx():
    """The bytes of a workbook with these sheets, each a list of rows. `cells` go on the last sheet."""

    def make(sheets, **cells):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for address, value in cells.items():
            sheet[address] = value
        stream = io.BytesIO()
        book.save(stream)
        return stream.getvalue()

    return make


@pytest.fixture
def ods():
    """The bytes of an OpenDocument workbook with one sheet, each row repeated `repeat` times."""

    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def make(rows, repeat=1):
        body = "".join(
            f'<table:table-row table:number-rows-repeated="{repeat}">{"".join(map(cell, row))}</table:table-row>'
            for row in rows
        )
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
        )
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>"
                f'<table:table table:name="Fruit">{body}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>",
            )
        return stream.getvalue()

    return make
