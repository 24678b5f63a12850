"""`playtable print`, measured in the PDF that it writes."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from tests.publishing import publishing

DPI = 100

GAME = '''
from collections.abc import Sequence
from dataclasses import dataclass
from playtable.rules import Game, Pack, Pile, Sheet, move

@dataclass(frozen=True)
class Card:
    name: str
    text: str = ""

class Market(Game):
    """Pass until the market closes."""
    players = 2
    def __init__(self, cards: Sequence[Card] = Sheet("cards.csv", Card)) -> None:
        self.deck = Pile(Pack(self, [cards[0]] * 3 + [cards[1]]))
    @move
    def close(self) -> None:
        self.finish()
'''


@pytest.fixture
def printed(command):
    def run(source, *flags, sheet=None, out="out.pdf"):
        if sheet is not None:
            Path("cards.csv").write_text(sheet, encoding="utf-8")
        return command("print", source, "--out", out, *flags, engine=None)

    return run


def texts(file="out.pdf"):
    with pypdfium2.PdfDocument(file) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def pixels(number):
    with pypdfium2.PdfDocument("out.pdf") as document:
        return np.asarray(document[number].render(DPI / 72).to_pil().convert("RGB")).astype(int)


def extent(image, colour):
    """The left, top, right and bottom of a colour, in hundredths of an inch."""
    found = np.abs(image - colour).sum(axis=2) < 12
    xs, ys = np.flatnonzero(found.sum(axis=0) > 20), np.flatnonzero(found.sum(axis=1) > 20)
    return np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1])


@pytest.mark.parametrize(
    ("flags", "paper", "card"),
    [
        ((), (595.3, 841.9), (250, 350)),
        (("--paper", "letter", "--size", "bridge"), (612, 792), (225, 350)),
        (("--paper", "letter", "--size", "tarot"), (612, 792), (275, 475)),
        (("--paper", "letter", "--bleed"), (612, 792), (275, 375)),
    ],
)
def test_paper_and_cards_have_their_published_sizes(printed, flags, paper, card):
    assert printed("cards.csv", *flags, sheet="Name,Colour\nForge,#ff0000\n").status == 0
    assert pypdfium2.PdfDocument("out.pdf")[0].get_size() == pytest.approx(paper, abs=0.1)
    left, top, right, bottom = extent(pixels(0), (255, 0, 0))
    assert sorted([right - left, bottom - top]) == pytest.approx(card, abs=2.5)


@pytest.mark.parametrize("flags", [(), ("--bleed",), ("--paper", "letter")])
def test_each_back_lies_behind_its_front_when_the_page_is_turned_on_its_long_edge(printed, flags):
    colours = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)]
    rows = ["Name,Colour,Back"]
    for number, colour in enumerate(colours):
        Image.new("RGB", (8, 8), colour).save(f"{number}.png")
        rows.append(f"Card {number},#{bytes(colour).hex()},{number}.png")
    assert printed("cards.csv", *flags, sheet="\n".join(rows)).status == 0
    front, seen_through = pixels(0), pixels(1)[:, ::-1]
    for colour in colours:
        ahead, behind = extent(front, colour), extent(seen_through, colour)
        assert (ahead[:2] + ahead[2:]) / 2 == pytest.approx((behind[:2] + behind[2:]) / 2, abs=2)


def test_crop_marks_line_up_with_the_cuts_and_stay_off_the_paper_s_edge(printed):
    printed("cards.csv", "--paper", "letter", sheet="Name\nForge\n")
    margin = pixels(0).sum(axis=2) < 700
    assert not margin[:8].any()
    assert {round(x / 10) * 10 for x in np.flatnonzero(margin[17])} == {50, 300, 550, 800}


@pytest.mark.parametrize("heading", ["Quantity", "qty", "Copies", "COUNT"])
def test_every_copy_is_printed_with_real_text(printed, heading):
    printed(
        "cards.csv", sheet=f"Name,{heading},Text\nForge,11,Draw three.\nEcho,,Repeat it.\nGone,0,Never.\n"
    )
    pages = texts()
    assert [page.count("Draw three.") for page in pages] == [9, 0, 2, 0]
    assert [" ".join(pages).count(name) for name in ("Forge", "Echo", "Gone")] == [11, 1, 0]


def test_a_long_print_keeps_its_pages_in_order(printed):
    printed("cards.csv", "--no-backs", sheet="Name,Qty\n" + "".join(f"Kind{n}x,9\n" for n in range(18)))
    assert [page.count(f"Kind{n}x") for n, page in enumerate(texts())] == [9] * 18


def test_markup_and_other_scripts_stay_text(printed):
    words = ['#panic("x")', "<b>$a$</b>", "&amp;", "Жар", "Ελλάδα"]
    printed("cards.csv", sheet="Name\tText\nOdd\t" + " ".join(words))
    assert all(word in texts()[0] for word in words)


def test_a_game_gives_its_pack_its_other_rows_and_its_rules(printed):
    Path("market.py").write_text(GAME)
    assert printed("market.py", sheet="Name,Text\nForge,\nEcho,\nMayor,\n").status == 0
    front, _, rules = texts()
    assert [front.count(name) for name in ("Forge", "Echo", "Mayor")] == [3, 1, 1]
    assert "Pass until the market closes." in rules


def test_an_author_s_template_is_printed_at_its_size(printed):
    own = """
from playtable.scene import Rect, paragraph, template
@template(Card, size="mini")
def front(card):
    return [Rect(0, 0, 175, 250, fill="#ff0000" if card.name == "Echo" else "white"),
            paragraph(card.name.upper(), 10, 10, 155, 40)]
"""
    Path("market.py").write_text(GAME + own)
    assert printed("market.py", sheet="Name\nForge\nEcho\n").status == 0
    left, top, right, bottom = extent(pixels(0), (255, 0, 0))
    assert sorted([right - left, bottom - top]) == pytest.approx([175, 250], abs=2.5)
    assert texts()[0].count("FORGE") == 3


def test_a_board_game_gets_its_discs_and_a_board_across_pages(printed):
    assert "Tokens: 42" in printed("connect-four").out
    printed("connect-four", "--set", "width=12", "--set", "height=9")
    parts = [extent(pixels(at), (226, 214, 184)) for at, page in enumerate(texts()) if "· Board" in page]
    widths, heights = zip(*[(right - left, bottom - top) for left, top, right, bottom in parts], strict=True)
    assert len(parts) == 2
    assert (sum(widths), max(heights)) == pytest.approx((1200, 900), abs=5)


@pytest.mark.parametrize("old", ["old.csv", "old.pdf"])
def test_only_changed_cards_and_added_copies_are_printed_again(printed, old):
    before = "Name,Qty,Text\nForge,2,Draw.\nEcho,2,Twice.\nMason,2,Build.\nIdler,1,Rest.\n"
    printed("cards.csv", sheet=before, out="old.pdf")
    Path("old.csv").write_text(before)
    after = "Name,Qty,Text\nMason,2,Build.\nForge,2,Draw more.\nEcho,3,Twice.\n"
    run = printed("cards.csv", "--changed-since", old, sheet=after)
    assert [texts()[0].count(name) for name in ("Forge", "Echo", "Mason")] == [2, 1, 0]
    assert "Take 3 old" in run.out
    assert "Nothing needs printing" in printed("cards.csv", "--changed-since", "out.pdf").out


def test_a_game_is_compared_with_its_old_sheet(printed):
    Path("market.py").write_text(GAME)
    Path("old.csv").write_text("Name,Text\nForge,Draw.\nEcho,Twice.\n")
    printed("market.py", "--changed-since", "old.csv", sheet="Name,Text\nForge,Draw.\nEcho,Thrice.\n")
    front, _ = texts()
    assert "Thrice" in front
    assert "Forge" not in front


@pytest.mark.parametrize(
    ("cell", "column", "told"),
    [
        ("word " * 600 + ",", "B (Text)", "do not fit"),
        ("Gain {coyn},", "B (Text)", 'Did you mean "coin"'),
        ("Gain \U0010fffd,", "B (Text)", "no font"),
        (",gone.png", "C (Art)", "is missing"),
        (",../outside.png", "C (Art)", "outside the game's folder"),
        (",cards.csv", "C (Art)", "not a PNG"),
    ],
    ids=range(6),
)
def test_a_spoilt_face_names_its_row_and_column(printed, cell, column, told):
    run = printed("cards.csv", sheet=f"Name,Text,Art\nFine,Draw.,\nBad,{cell}\n")
    assert run.status != 0
    assert f"cards.csv, row 3, column {column}: " in run.err
    assert told in " ".join(run.err.split())
    assert not Path("out.pdf").exists()


def test_more_numbers_than_a_face_holds_are_refused(printed):
    run = printed("cards.csv", sheet="Name," + ",".join(f"N{n}" for n in range(40)) + "\nForge" + ",7" * 40)
    assert "row 2" in run.err
    assert "40 numbers" in run.err


def test_a_json_game_gives_its_entities(printed):
    cards = [
        {"name": "card", "suit": "hearts", "value": 12, "count": 2, "displayProperties": ["value", "suit"]}
    ]
    rules = json.loads((Path(__file__).parents[3] / "examples/json/pond.json").read_text())
    rules["entities"] += cards
    Path("game.json").write_text(json.dumps(rules))
    assert printed("game.json").status == 0
    assert "".join(texts()).count("Q") == 2 * 3


def test_a_spoilt_face_in_a_game_names_its_sheet_s_row(printed):
    Path("market.py").write_text(GAME)
    run = printed("market.py", sheet="Name,Text\nForge,Draw.\n\nEcho,Gain {coyn}.\n")
    assert "cards.csv, row 4, column B (Text): " in run.err


def test_only_its_own_pdf_is_replaced(printed):
    with pypdfium2.PdfDocument.new() as other:
        other.new_page(100, 100)
        other.save("mine.pdf")
    before = Path("mine.pdf").read_bytes()
    assert "is kept" in printed("cards.csv", sheet="Name\nForge\n", out="mine.pdf").err
    assert Path("mine.pdf").read_bytes() == before
    assert "must name a .pdf" in printed("cards.csv", out="cards.csv").err
    printed("cards.csv")
    assert printed("cards.csv", sheet="Name\nEcho\n").status == 0
    assert "Echo" in texts()[0]


def test_a_missing_extra_names_its_install_command(tmp_path):
    program = "import sys; sys.modules['typst'] = None; from playtable.cli import main; main()"
    arguments = [sys.executable, "-c", program, "print", "hearts", "--out", "out.pdf"]
    run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert 'pip install "playtable[print]"' in run.stderr
    assert "Traceback" not in run.stderr


def test_a_picture_that_is_a_whole_face_or_back_runs_into_the_bleed(printed):
    Image.new("RGB", (25, 35), (255, 0, 0)).save("red.png")
    assert printed("cards.csv", "--bleed", sheet="Image,Back\nred.png,red.png\n").status == 0
    for page in (0, 1):
        left, top, right, bottom = extent(pixels(page), (255, 0, 0))
        assert sorted([right - left, bottom - top]) == pytest.approx([275, 375], abs=2.5)
    assert 'Did you mean "red.png"' in printed("cards.csv", sheet="Name,Art\nForge,art/RED.jpg\n").err


def test_a_sheet_at_an_address_is_printed_deck_by_deck_in_its_own_language(printed):
    with publishing(
        {"/markt.csv": "Name;Anzahl;Deck;Beschreibung\nMühle;2;Bauten;Mahlt.\nSturm;1;Wetter;Weht.\n"}
    ) as web:
        assert "Bauten: 2. Wetter: 1." in printed(web.url + "/markt.csv").out
    assert texts()[0].startswith("Mühle M Mahlt. Mühle")


DUEL = '''
from dataclasses import dataclass
from playtable.rules import Game, Open, Secret, move

@dataclass
class Card:
    name: str

class Duel(Game):
    """Have the **most** points."""
    hands: Open[list[list[Card]]]
    def __init__(self):
        self.deck, self.hands, self.map = [], [[] for _ in self.seats], {(0, 0): Card("Castle")}
        self.points = [0 for _ in self.seats]
        self.votes = [Secret(self, ["war", "peace"], seen_by=seat) for seat in self.seats]
    def setup(self):
        self.deck = [Card("Goblin") for _ in range(5)] + [Card("Dragon")]
        self.shuffle(self.deck)
        for hand in self.hands:
            hand.append(self.deck.pop())
    @move
    def fight(self):
        self.map[1, 0] = self.deck.pop()
        self.points[self.current] += self.roll(8) + self.roll(8)
        self.finish(scores=self.points)
'''


def test_the_box_has_cards_that_the_set_up_makes_and_deals_a_first_tile_ballots_and_a_score_track(printed):
    Path("duel.py").write_text(DUEL)
    assert printed("duel.py", "--no-backs").status == 0
    *pages, rules = (page.replace("\u00d7", "x") for page in texts())
    assert [pages[0].count(name) for name in ("Goblin", "Dragon", "Castle")] == [5, 1, 1]
    assert "Have the most points." in rules and "2 dice of 8 sides" in rules
    assert "Votes: 4 (2 x War, 2 x Peace)" in rules and "Tokens: 2" in rules


def test_a_network_is_printed_as_a_map_and_its_towns_and_links_as_no_cards(printed):
    run = printed(str(Path(__file__).parents[3] / "examples/barges/barges.py"), "--no-backs")
    assert "Cargo: 56. Contracts: 16. Tokens: 52. Boards: 2." in run.out
    map_ = " ".join(page for page in texts() if "· Board" in page)
    assert all(town in map_ for town in ("Gullhaven", "Fenny Drove", "Eastlode"))
    assert any("Score track" in page and "49" in page for page in texts())
