"""A workbook that a spreadsheet opens gives its cards, or a message that is true."""

import gzip
import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

import openpyxl
import pytest

from playtable import UsageError


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    points: int = 0


ROWS = [["Name", "Cost", "Points"], ["Mule", 2, 4], ["Épée", 5, 4]]
CARDS = [Card("Mule", 2, 4), Card("Épée", 5, 4)]


def workbook(**tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    return book


def edited(book, replacements):
    """A workbook's bytes, with some of its XML replaced."""
    saved, packed = io.BytesIO(), io.BytesIO()
    book.save(saved)
    unused = set(replacements)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            for before, after in replacements.items():
                unused -= {before} if before in part else set()
                part = part.replace(before, after)
            new.writestr(name, part)
    assert not unused
    return packed.getvalue()


@pytest.mark.parametrize(
    "replacements",
    [
        {
            b"schemas.openxmlformats.org/spreadsheetml/2006/": b"purl.oclc.org/ooxml/spreadsheetml/",
            b"schemas.openxmlformats.org/officeDocument/2006/": b"purl.oclc.org/ooxml/officeDocument/",
        },
        {b"</fills>": b"<fill/></fills>"},
        {b'<family val="2"': b'<family val="34"'},
        {b"<sheetView ": b'<sheetView windowProtection="false" showWhiteSpace="1" odd="1" '},
        {b"</dcterms:created>": b" or so</dcterms:created>"},
    ],
    ids=["strict", "empty fill", "font family", "view", "date of creation"],
)
def test_what_openpyxl_refuses_but_holds_no_cards_is_passed_over(read, replacements):
    assert read(edited(workbook(Cards=ROWS), replacements), file="cards.xlsx") == CARDS


def test_a_zero_saved_by_a_program_that_cannot_calculate_is_not_a_value(read):
    book = workbook(Cards=[*ROWS, ["Inn", "=2-2"]])
    with pytest.raises(UsageError, match=r"row 4, column B .*formula has never been worked out"):
        read(edited(book, {b"<v></v>": b"<v>0</v>"}), file="cards.xlsx")
    calculated = edited(book, {b"<v></v>": b"<v>0</v>", b'fullCalcOnLoad="1"': b""})
    assert read(calculated, file="cards.xlsx")[2] == Card("Inn", 0)


def test_a_cell_merged_across_two_fields_is_refused(read):
    book = workbook(Cards=ROWS)
    book["Cards"].merge_cells("B2:C2")
    with pytest.raises(UsageError, match=r"row 2, column C \(points\): it is merged"):
        read(book)


def test_merged_groups_and_captions_are_not_cards(read):
    book = workbook(Cards=[["Name", "Worth"], [None, "Gold", "VP"], ["Animals"], *ROWS[1:]])
    for cells in ("A1:A2", "B1:C1", "A3:C3"):
        book["Cards"].merge_cells(cells)
    assert read(book, columns={"cost": "Worth Gold", "points": "Worth VP"}) == CARDS


@pytest.mark.parametrize("header", [["Name", "Cost"], ["Name", "Price"], ["Name", "Cost", "VP"]])
def test_an_old_tab_is_not_read_just_because_it_fits_better(read, header):
    book = workbook(Old=ROWS, New=[header, ["Inn", 3, 1][: len(header)]])
    with pytest.raises(UsageError, match='the tabs "Old" and "New" could each hold the cards'):
        read(book)


def test_the_tab_named_after_the_class_is_read_if_it_also_fits_best(read):
    assert read(workbook(Tiles=[["Name", "Cost"], ["Hill", 1]], Cards=ROWS)) == CARDS


def test_excels_old_format_is_read_with_its_merges_errors_and_hidden_tabs(read):
    data = gzip.decompress(Path(__file__).with_name("cards.xls.gz").read_bytes())
    assert read(data, file="cards.xls") == CARDS
    assert read(data, file="cards.xls", tab="old") == [Card("Gone", 9)]
    with pytest.raises(UsageError, match=r"row 4, column E \(Broken\): its formula failed, with #DIV/0!"):
        read(data, file="cards.xls", columns={"points": "Broken"})


def text(words):
    return f'<table:table-cell office:value-type="string"><text:p>{words}</text:p></table:table-cell>'


def number(value, more=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'


def ods(*rows, repeats=1):
    spaces = {
        name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "table", "text")
    }
    spaces["calcext"] = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats if row is rows[-1] else 1}">'
        f"{row}</table:table-row>"
        for row in ("".join(map(text, ROWS[0])), *rows)
    )
    declared = " ".join(f'xmlns:{name}="{space}"' for name, space in spaces.items())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {declared}><office:body><office:spreadsheet>"
            f'<table:table table:name="Cards">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return packed.getvalue()


def test_an_ods_file_is_read_with_its_merges(read):
    data = ods(
        text("Mule") + number(2) + number(4, 'table:number-rows-spanned="2"'),
        text("Épée") + number(5, 'table:formula="of:=2+3"') + "<table:covered-table-cell/>",
        '<table:table-cell table:number-columns-repeated="16384"/>',
        repeats=1_000_000,
    )
    assert read(data, file="cards.ods") == CARDS


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ('<table:table-cell table:formula="of:=2+2"/>', "never been worked out"),
        (
            '<table:table-cell table:formula="of:=1/0" office:value-type="string" office:string-value="" '
            'calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>',
            "failed, with #DIV/0!",
        ),
    ],
)
def test_an_ods_formula_without_a_value_is_not_taken_for_empty(read, cell, cause):
    with pytest.raises(UsageError, match=rf"row 2, column C \(points\): its formula .*{cause}"):
        read(ods(text("Mule") + number(2) + cell), file="cards.ods")


def test_an_ods_file_that_would_unfold_hugely_is_refused(read):
    with pytest.raises(UsageError, match="over the limit of 10,000 rows"):
        read(ods(text("Mule") + number(2), repeats=1_000_000), file="cards.ods")
