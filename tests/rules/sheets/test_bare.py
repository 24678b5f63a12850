"""A sheet with no class of rows."""

import openpyxl
import pytest

from playtable.errors import UsageError
from playtable.rules.sheets.bare import read_bare

CARDS = [({"name": "Forge", "Text": "Draw, then buy."}, 2), ({"name": "Écho", "Text": "+1"}, 1)]


def read(tmp_path, text, saved_as="utf-8", **manner):
    (tmp_path / "cards.csv").write_text(text, encoding=saved_as)
    return [(row.cells, row.copies) for row in read_bare(tmp_path / "cards.csv", **manner)]


@pytest.mark.parametrize(
    "text",
    [
        'Name,Qty,Text\nForge,2,"Draw, then buy."\nÉcho,1,+1\n',
        "\ufeffMy game;;\n\nCard name;Copies;Text\nForge;x2;Draw, then buy.\n// cut\nÉcho;;'+1\nTotal;3;\n",
        "Count\tTitle\tText\n2\tForge\tDraw, then buy.\nCount\tTitle\tText\n1\tÉcho\t+1\n3\tTotal\t\n\t\t\n",
        "Nom;Qty;Text;;Sum\nForge;2;Draw, then buy.;;3\nÉcho;1.0;+1;;\n",
    ],
)
def test_an_ordinary_sheet_reads_as_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == CARDS


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("Echo,lots,x", r"row 3, column B \(Qty\)"),
        ("Echo,-1,x", "from 0 to 10,000 copies"),
        ("Echo,1,#REF!", r"row 3, column C \(Text\): its formula failed"),
        ("Echo,1,Draw, then buy", "under no heading"),
    ],
)
def test_a_bad_cell_is_named(tmp_path, row, told):
    with pytest.raises(UsageError, match=told):
        read(tmp_path, f"Name,Qty,Text\nForge,2,x\n{row}\n")


def test_an_old_code_page_must_be_named(tmp_path):
    with pytest.raises(UsageError, match="--encoding cp1252"):
        read(tmp_path, "Name\nÉcho\n", "cp1252")
    assert read(tmp_path, "Name\nÉcho\n", "cp1252", encoding="cp1252") == [({"name": "Écho"}, 1)]
    for unknown in ("undefined", "utf-8\0"):
        with pytest.raises(UsageError, match="there is no encoding"):
            read(tmp_path, "Name\nEcho\n", encoding=unknown)


def test_one_of_several_tabs_of_cards_must_be_chosen(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Remember to shuffle"])
    for tab in ("Spells", "Items"):
        book.create_sheet(tab).append(["Name", "Qty"])
        book[tab].append([tab[:-1], 2.0])
    book.save(tmp_path / "cards.xlsx")
    with pytest.raises(UsageError, match='"Spells" and "Items" could each'):
        read_bare(tmp_path / "cards.xlsx")
    [row] = read_bare(tmp_path / "cards.xlsx", tab="items")
    assert (row.number, row.cells, row.copies) == (2, {"name": "Item"}, 2)


def test_a_row_of_units_is_no_card(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Cost,Weight\n,$,kg\nMule,3,200\nInn,5,900\n")
    assert [row.cells["name"] for row in read_bare(tmp_path / "cards.csv")] == ["Mule", "Inn"]
