"""The automatic tables of games that were written with no thought for them."""

import random
from dataclasses import replace

import pytest

import playtable
from playtable.rules import Game, Hand, Pack, Pile, move, running_score
from playtable.scene import Row, Text, drawing
from tests.engine.test_pictures import start
from tests.scene.clicking import clicks, shown
from tests.shared import PROTOTYPES, needs_shared

SHORT = {
    "guilds.py": {},
    "tidewater/tidewater.py": {"rounds": 2},
    "skirmish/skirmish.py": {"rounds": 1},
    "shires.py": {},
    "caravan.py": {},
}


@needs_shared
@pytest.mark.parametrize("name", SHORT)
def test_a_prototype_is_played_to_its_end_by_clicking(name):
    options = SHORT[name]
    if name == "guilds.py":
        cards = start(PROTOTYPES / name).rules._by_name.values()
        options = {"cards": [replace(card, quantity=1) if "Action" in card.type else card for card in cards]}
    state, rng = start(PROTOTYPES / name, options=options, max_actions=2000), random.Random(1)
    selection = {}
    for _ in range(3000):
        offered = clicks(state, state.seat, selection=selection)
        # Buying at every chance empties three piles soonest.
        buying = [click for click in offered if click.get("play", "").startswith("buy")]
        click = rng.choice(buying[-1:] or offered)
        if "play" in click:
            state.apply(click["play"])
        selection = click.get("select", {})
        if state.result is not None:
            break
    assert state.result is not None and len(state.log()) < 2000


@needs_shared
def test_a_supply_is_counted_and_is_where_cards_are_bought():
    state = start(PROTOTYPES / "guilds.py", "play-treasures")
    tags = [tag for _, tag in shown(state, 0).tags if tag.get("data-play") == "buy copper"]
    assert [tag["aria-label"] for tag in tags] == ["Copper, Treasure, coins 1: 46"]


@needs_shared
def test_a_trade_is_built_with_labelled_steppers():
    state = start(PROTOTYPES / "caravan.py")
    _, to, *amounts = str(state.legal_actions()[0]).split()
    selection = {"0": f"seat {to}", "verb": "offer", "amounts": " ".join(amounts)}
    goods = [f"{side} {good}" for side in ("Give", "Want") for good in ("salt", "silk", "spice")]
    page = shown(state, 0, selection=selection)
    assert {f"{good}: {n}" for good, n in zip(goods, amounts, strict=True)} <= set(page.values("aria-label"))
    assert page.values("data-play") == [str(state.legal_actions()[0])]


class Hoard(Game):
    def __init__(self, is_open: bool = True) -> None:
        pack = Pack(self, [5, 9, 20])
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.deck = Pile(pack)
        self.gems, self.is_open, self.spare = [3 for _ in self.seats], is_open, 1

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @running_score
    def worth(self, seat: int) -> int:
        return 100 + self.gems[seat] + (0 if self.is_open else sum(self.hands[seat]))

    @move
    def wait(self) -> None: ...


def test_a_running_score_is_shown_only_if_it_reads_nothing_unseen():
    assert shown(start(Hoard), 0).texts.count("103") == 2
    assert "Score " not in shown(start(Hoard, options={"is_open": False}), 0).texts


def test_a_drawing_changes_some_parts_and_keeps_the_rest():
    class Changed(Hoard):
        pass

    hidden = ["spare"]

    @drawing(Changed)
    def draw(game, viewer):
        redraw = {"hands": lambda hand, seat: Row([hand, Text(f"of {seat}")])}
        return viewer.table(hide=hidden, titles={"gems": "Jewels"}, redraw=redraw)

    texts = {text.strip() for text in shown(start(Changed), 0).texts}
    assert {"Jewels", "of 0", "of 1", "Wait"} <= texts and not {"Gems", "Spare"} & texts
    hidden[:] = ["spere"]
    with pytest.raises(playtable.PlaytableError, match="Did you mean `spare`"):
        shown(start(Changed), 0)
