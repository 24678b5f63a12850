"""However a sheet was saved it gives the same cards, or names the row, the column and the cause."""

import datetime
import enum
import zipfile
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import openpyxl
import pytest

from playtable import RulesError, UsageError
from playtable.rules import Sheet


class Kind(enum.Enum):
    ACTION = 1
    VICTORY_POINT = 2


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    drop_rate: float
    kind: Kind = Kind.ACTION
    rare: bool = False
    tags: tuple[str, ...] = ()

    def __post_init__(self):
        if self.cost == 13:
            raise ValueError("nothing costs 13.")


CARDS = [
    Card("Café Noir", 3, 0.5, Kind.ACTION, True, ("red", "blue")),
    Card("Mule", 1200, 1.25, Kind.VICTORY_POINT, False, ()),
]
HEADER = "name,cost,drop_rate,kind,rare,tags\n"
BODY = 'Café Noir,3,0.5,action,yes,"red,blue"\nMule,1200,1.25,victory_point,no,\n'
CLEAN = HEADER + BODY
TYPED = [
    ["Name", "Cost", "Drop rate", "Kind", "Rare", "Tags"],
    ["Café Noir", 3, 0.5, "Action", True, "red, blue"],
    ["Mule", 1200.0, 1.25, "Victory point", False],
]


def workbook(rows=TYPED, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    return book


MESSY = {
    "clean": CLEAN,
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("red\t", "red,").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "German Excel": "sep=;\nName;Cost;Drop Rate;Kind;Rare;Tags\n"
    "Café Noir;3;0,5;Action;WAHR;red,blue\nMule;1.200;1,250;Victory Point;FALSCH;\n",
    "a title and empty rows": f"My cards, by cost\n\n,,,\n{HEADER}\n{BODY},,,,,\n\n",
    "capitals and units": "NAME,Cost (gold),DROP-RATE,KIND:,Rare?,TAGS\n" + BODY.replace("action", "ACTION"),
    "other columns in another order": ",art,tags,kind,rare,drop rate,cost,name\n"
    ',a.png, red | blue ,,x,50%,$3, Café\xa0Noir \n,b.png,-,2,,1.25,"1,200",Mule\n,to draw\n',
    "notes, a second header and a total": f"{HEADER}# cheap, or so\n{BODY}{HEADER}Total,1203\n",
    "guarded against formulas": CLEAN.replace(",3,", ",'+3,").replace("1200", '="1200"'),
}


@pytest.mark.parametrize("manner", MESSY)
def test_an_ordinary_file_gives_the_same_cards_as_a_clean_one(read, manner):
    cards = read(MESSY[manner])
    assert cards == CARDS
    assert [type(card.cost) for card in cards] == [int, int]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",3,", ",three,", 'cards.csv, row 2, column B (cost): "three" is not a whole number.'),
        (",3,", ",2.5,", 'row 2, column B (cost): "2.5" is not a whole number.'),
        (",3,", ",,", "row 2, column B (cost): it is empty, and needs a whole number."),
        (",3,", ",1e30,", 'row 2, column B (cost): "1e30" is too large'),
        (",3,", ",=A1+2,", 'row 2, column B (cost): "=A1+2" is a formula.'),
        (",3,", ",13,", "row 2: nothing costs 13."),
        ("0.5", "nan", 'row 2, column C (drop_rate): "nan" is not a number.'),
        ("Mule", "#REF!", "row 3, column A (name): its formula failed, with #REF!."),
        ("action", "acton", 'row 2, column D (kind): it cannot be "acton". Did you mean "action"?'),
        ("no,\n", "no,a,b\n", 'row 3, column G: "b" is under no heading.'),
        ('blue"', "blue", "row 2 opens a quotation mark that is not closed"),
        ("cost", "price", 'row 1, column B: there is no column "cost", and "price" could be it.'),
        ("tags", "tag", 'row 1, column F: there is no column "tags", and "tag" could be it.'),
        ("tags", "Cost", 'row 1, column F: "cost" is also column B.'),
        (BODY, "", "there are no rows below the header in row 1."),
        (HEADER, "", "no row names the columns. It needs a header with name, cost, drop_rate"),
        (CLEAN, "", "it is empty."),
        (
            BODY,
            f"{BODY}\nPrinted in May\n",
            "row 5, column B (cost): it is empty, and needs a whole number. If",
        ),
        ("Mule", "M\0le", "it is not text."),
    ],
)
def test_a_mistake_is_named_by_row_column_and_cause(read, old, new, message):
    with pytest.raises(UsageError) as caught:
        read(CLEAN.replace(old, new))
    assert message in str(caught.value)


def test_the_first_ten_mistakes_come_together(read):
    with pytest.raises(UsageError) as caught:
        read(HEADER + "".join(f"c{number},x,1\n" for number in range(14)))
    lines = str(caught.value).splitlines()
    assert ("row 11," in lines[9], lines[10:]) == (True, ["And 4 more."])


def test_a_number_that_reads_two_ways_is_never_guessed(read):
    text = "name;cost;drop rate\nMule;3;1,250\n"
    with pytest.raises(UsageError, match=r'row 2, column C .*"1,250" could be 1\.25 or 1250'):
        read(text)
    assert [read(text, decimal=mark)[0].drop_rate for mark in ",."] == [1.25, 1250]
    assert read(text + "Inn;3;0,5\n")[0].drop_rate == 1.25


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Кузница", "cp1251"), ("Épée", "cp1252"), ("König", "mac_roman"), ("Łoś", "cp1250")],
)
def test_an_old_code_page_is_never_guessed(read, name, encoding):
    data = f"name,cost,drop rate\nMule,1,1\n{name},2,1\n".encode(encoding)
    with pytest.raises(UsageError, match=r'line 3 is not UTF-8.*old code page.*"CSV UTF-8".*encoding='):
        read(data)
    assert read(data, encoding=encoding)[1].name == name


def test_a_card_may_be_called_total(read):
    assert [card.name for card in read(CLEAN + "Total,5,1\n")] == ["Café Noir", "Mule", "Total"]


def test_fields_take_their_annotations_and_headings(read):
    class Tile(NamedTuple):
        height: Annotated[int, range(1, 4)]
        side: Literal["north", "south"]
        bonus: int | None
        size: tuple[float, float]

    text = "Floors,side,bonus,size\n2,NORTH,n/a,1.5; 2\n"
    assert read(text, Tile, columns={"height": "floors"}) == [Tile(2, "north", None, (1.5, 2.0))]
    with pytest.raises(UsageError, match=r"column A \(floors\): 4 is not a whole number from 1 to 3"):
        read(text.replace("\n2", "\n4"), Tile, columns={"height": "floors"})


def test_a_field_that_no_cell_can_fill_is_the_rules_mistake(read):
    @dataclass
    class Odd:
        effects: dict[str, int]

    with pytest.raises(RulesError, match=r"test_reading\.py:\d+: a cell cannot fill `Odd\.effects`"):
        read("effects\nx\n", Odd)


def test_a_workbook_is_read_from_the_tab_that_fits(read):
    book = workbook([["My cards"], [], *TYPED])
    book.create_sheet("Notes", 0).append(["Name", "Idea"])
    assert read(book) == CARDS
    old = book.copy_worksheet(book["Sheet"])
    old.title, old["B4"] = "Old", 9
    with pytest.raises(UsageError, match='the tabs "Sheet" and "Old" could each hold the cards'):
        read(book)
    assert read(book, tab="old")[0].cost == 9


def test_a_merged_cell_holds_for_each_of_its_rows(read):
    book = workbook(D2="Victory point")
    book.active.merge_cells("D2:D9")
    assert [card.kind for card in read(book)] == [Kind.VICTORY_POINT] * 2


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("=1+2", "has never been worked out"),
        (datetime.date(2024, 1, 2), "into a date"),
        ("#DIV/0!", "failed"),
    ],
)
def test_a_workbooks_cell_without_a_value_is_not_taken_for_empty(read, value, cause):
    with pytest.raises(UsageError, match=rf"cards\.xlsx, row 3, column F \(tags\): .*{cause}"):
        read(workbook(F3=value))


def test_a_formula_gives_the_value_that_was_saved_with_it(read, tmp_path):
    workbook(B2="=0.1*30").save(tmp_path / "draft.xlsx")
    with zipfile.ZipFile(tmp_path / "draft.xlsx") as old, zipfile.ZipFile(tmp_path / "new.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
            new.writestr(name, part.replace(b"<v/>", b"<v>3.0000000000000004</v>"))
    assert list(Sheet(tmp_path / "new.xlsx", Card)) == CARDS


def test_files_past_the_limits_or_of_other_kinds_are_refused(read, tmp_path):
    with pytest.raises(UsageError, match="over the limit of 10,000 rows"):
        read(HEADER + "a,1,1\n" * 10_001)
    with pytest.raises(UsageError, match="row 2 is over the limit of 500 columns"):
        read(HEADER + "a," * 501)
    with pytest.raises(UsageError, match="damaged"):
        read(b"PK\x03\x04 and no more", file="cards.xlsx")
    with pytest.raises(UsageError, match=r"a sheet is a \.csv"):
        read(CLEAN, file="cards.numbers")
    with pytest.raises(UsageError, match=r'no such file\. Did you mean "cards\.csv"'):
        list(Sheet(tmp_path / "card.csv", Card))
    with zipfile.ZipFile(tmp_path / "huge.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(21 << 20))
    with pytest.raises(UsageError, match="20 MB once unpacked"):
        list(Sheet(tmp_path / "huge.xlsx", Card))
