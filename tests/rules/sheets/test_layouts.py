"""Designers' sheets have groups, notes, tallies and filler. Every card is read, and nothing else."""

from dataclasses import astuple, dataclass, make_dataclass
from typing import Literal

import pytest

import playtable
from playtable import RulesError, UsageError


@dataclass(frozen=True)
class Card:
    name: str
    cost: int
    points: int = 0
    text: str = ""


MULE_AND_INN = [Card("Mule", 1, 4), Card("Inn", 2, 7)]
CLEAN = "Name,Cost,Points\nMule,1,4\nInn,2,7\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + ",0,0\n,0,0\n",
        CLEAN + ",#N/A,#N/A\n",
        CLEAN + ",,7\n,,7\n",
        CLEAN + ",3,11\n",
        CLEAN + "\nTotal cards,2,\nAverage,1.5,5.5\n",
        CLEAN + "Deck size:,2\n",
        CLEAN + "// Old,3,3\n# to do, maybe\n",
        "Name,Cost,Points\nMule,1,4\nSubtotal,1,4\nInn,2,7\nSubtotal,2,7\nGrand total,3,11\n",
        "Name,Cost,Points\nMule,1,4\n\nBuildings\nPoints,Name,Cost\n7,Inn,2\n".replace(
            "Buildings", "# Buildings"
        ),
        "Name,Cost,Points\n,(gold),(VP)\nMule,1,4\nInn,2,7\n",
        "Name,Cost,Points,,,\nMule,1,4,,Deck size,2\nInn,2,7,,,\n,,,,Spare,9\n",
        "Name,Cost,Points\nMule,1,4,,Deck size,2\nInn,2,7\n",
        "Name,Cost,Points,,Cost,Cards\nMule,1,4,,1,1\nInn,2,7,,2,1\n",
        ",Stats,\nName,Cost,Points\nMule,1,4\nInn,2,7\n",
        "Name,Stats,\n,Cost,Points\nMule,1,4\nInn,2,7\n",
        "Name,Cost 💰,Points*,Notes,Flavour text,Art\nMule,1,4,weak,It brays.,mule.png\nInn,2,7,,,inn.png\n",
    ],
)
def test_what_surrounds_the_cards_makes_no_difference(read, text):
    assert read(text) == MULE_AND_INN


def test_filled_down_placeholders_and_row_numbers_are_not_cards(read):
    kind = make_dataclass("Bird", [("no", int), ("name", str), ("level", int), ("cost", str), ("rare", bool)])
    text = "No,Name,Level,Cost,Rare\n1,Otter,1,[G],TRUE\n2,,,[],FALSE\n3,,,[],FALSE\n"
    assert [astuple(card) for card in read(text, kind)] == [(1, "Otter", 1, "[G]", True)]


@pytest.mark.parametrize(
    ("rows", "cards"),
    [
        ("Storm,1\nStorm,2\nStorm,2\n", [("Storm", 1), ("Storm", 2), ("Storm", 2)]),
        ("Otter,1\n,2\n,3\n", [("Otter", 1), ("", 2), ("", 3)]),
        ("Otter,1\n,0\n,3\n", [("Otter", 1), ("", 0), ("", 3)]),
        (",1\n,0\n", [("", 1), ("", 0)]),
        ("Duke,1\nEarl,2\nCount,3\n", [("Duke", 1), ("Earl", 2), ("Count", 3)]),
        ("Duke,1\nEarl,2\nTotal War,3\n", [("Duke", 1), ("Earl", 2), ("Total War", 3)]),
        ("#1 Fan,1\n'# of Beasts,2\n", [("#1 Fan", 1), ("# of Beasts", 2)]),
    ],
)
def test_no_card_is_dropped_for_its_name_or_its_lack_of_one(read, rows, cards):
    assert [(card.name, card.cost) for card in read("Name,Cost\n" + rows)] == cards


def test_a_card_whose_text_begins_with_a_hash_is_a_card(read):
    assert read("Text,Name,Cost\n# of coins,Bank,3\n") == [Card("Bank", 3, 0, "# of coins")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "# of Beasts,2,1\n", "row 4: it could be a card or a note"),
        (CLEAN + "\nTotal,9,9\n", "row 5: it looks like a total, but not of the rows above"),
        (CLEAN + ",,5\n", r"row 4, column B \(cost\): it is empty"),
        ("Name,Cost,,Name,Cost\nMule,1,,Inn,2\n", '"name" is also column A'),
        ("Name,Cost,,\nMule,1,000,,\n", '"000" is under no heading'),
    ],
)
def test_a_row_that_could_be_read_two_ways_is_refused(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("field", "heading", "cell"),
    [
        ("points", "Victory Points", "4"),
        ("points", "VP", "4"),
        ("points", "Pionts", "4"),
        ("points", "Siegpunkte", "4"),
        ("text", "Card Text", "Draw"),
        ("text", "Effect", "Draw"),
    ],
)
def test_a_default_is_not_taken_while_an_unused_column_could_be_the_field(read, field, heading, cell):
    text = f"Name,Cost,{heading}\nMule,1,{cell}\n"
    with pytest.raises(UsageError, match=f'column C: there is no column "{field}", and "{heading}" could be'):
        read(text)
    assert str(getattr(read(text, columns={field: heading})[0], field)) == cell
    assert read(text, columns={field: None}) == [Card("Mule", 1)]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Paints", "oil.png"), ("Qty", "3"), ("ID", "17"), ("Notes", "2"), ("Kind", "Animal")],
)
def test_a_column_that_is_plainly_something_else_is_ignored(read, heading, cell):
    assert read(f"Name,Cost,{heading}\nMule,1,{cell}\n") == [Card("Mule", 1)]


def test_a_field_without_a_default_cannot_be_said_to_have_no_column(read):
    with pytest.raises(RulesError, match=r"`Card\.cost` has no default"):
        read(CLEAN, columns={"cost": None})


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Name,💰,🌲", {"cost": "💰", "points": "🌲"}),
        ("Name,Cost,Cost+", {"points": "Cost+"}),
        ("Name,Cost-,Cost", {"cost": "Cost-", "points": "Cost"}),
        (",Gives,Needs\nName,Wood,Wood", {"cost": "Gives Wood", "points": "needs: wood"}),
        ("Name,Level,\n,1,2", {"cost": "Level 1", "points": "Level 2"}),
    ],
)
def test_headings_are_told_apart_by_their_symbols_and_groups(read, header, columns):
    assert read(f"{header}\nMule,1,4\nInn,2,7\n", columns=columns) == MULE_AND_INN


def test_a_field_is_named_after_a_group_and_a_heading(read):
    kind = make_dataclass("Mill", [("name", str), ("gives_stone", int), ("needs_stone", int)])
    text = ",Gives,,Needs,\nName,Wood,Stone,Wood,Stone\nMill,2,0,1,3\n"
    assert astuple(read(text, kind)[0]) == ("Mill", 0, 3)


@pytest.mark.parametrize("cell", ["-1", "3+", "1.5", "1/5", "<3", "A+"])
def test_a_choice_is_not_matched_by_dropping_a_sign(read, cell):
    kind = make_dataclass("Grade", [("name", str), ("grade", Literal[1, 3, 15, "A"])])
    with pytest.raises(UsageError, match="it cannot be"):
        read(f"name,grade\nx,{cell}\n", kind)
    assert [card.grade for card in read("name,grade\nx,+1\ny,3.0\nz,a\n", kind)] == [1, 3, "A"]


RULES = """
from collections.abc import Sequence
from dataclasses import dataclass

from playtable.rules import Game, Sheet, move


@dataclass(frozen=True)
class Card:
    name: str
    points: int


CARDS = Sheet("cards.csv", Card)
SHOWN = list(CARDS)
BY_NAME = {{}}
for each in CARDS:
    BY_NAME[each.name] = each


def everything():
    return list(CARDS)


class Market(Game):
    def __init__(self, cards: Sequence[Card] = CARDS) -> None:
        self.cards = {kept}

    @move(legal=lambda game: game.cards)
    def buy(self, card: Card) -> None:
        self.finish(scores=[card.points, 0])
"""


def market(folder, rows, kept="cards", **options):
    (folder / "cards.csv").write_text("Name,Points\n" + rows)
    (folder / "market.py").write_text(RULES.format(kept=kept))
    return playtable.load(str(folder / "market.py"), options=options, engine="interpreted")


@pytest.mark.parametrize(
    ("kept", "line"),
    [("list(CARDS)", 27), ("SHOWN", 15), ("list(BY_NAME.values())", 17), ("everything()", 22)],
)
def test_a_change_that_the_rules_would_not_see_is_refused(tmp_path, kept, line):
    assert market(tmp_path, "Mule,1\n", kept, **{"cards.mule.points": 1}).start().legal_actions()
    with pytest.raises(UsageError, match=rf"market\.py:{line}: this reads cards\.csv as it is now"):
        market(tmp_path, "Mule,1\n", kept, **{"cards.mule.points": 9})


def test_rows_that_share_a_name_or_have_none_can_each_be_changed_and_chosen(tmp_path):
    rows = "Storm,1\nStorm,2\n,3\n,4\n"
    game = market(tmp_path, rows, **{"cards.storm-2.points": 7, "cards.4.points": 9})
    scores = []
    for action in game.start().legal_actions():
        state = game.start()
        state.apply(str(action))
        scores.append(state.result.scores[0])
    assert scores == [1, 7, 3, 9]
    with pytest.raises(UsageError, match=r'2 rows of cards\.csv have that name. Say which, from "storm-1"'):
        market(tmp_path, rows, **{"cards.storm.points": 7})
