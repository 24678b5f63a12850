"""An option's annotation checks its value: a range of numbers, or the names of cards."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import pytest

import playtable
from playtable import UsageError
from playtable.engine.loading.options import options_of
from playtable.rules import Among, Game, at_least, move
from playtable.rules.option_forms import offer_of


@dataclass(frozen=True)
class Card:
    name: str
    cost: int


INN, MILL, FORT = CARDS = (Card("Old Inn", 2), Card("Mill", 3), Card("Fort", 5))


class Town(Game):
    def __init__(
        self,
        size: Annotated[int, range(4, 11, 2)] = 4,
        rounds: Annotated[int, at_least(1)] | None = None,
        odds: Annotated[float, range(2)] = 0.5,
        dice: Sequence[Annotated[int, range(1, 7)]] = (),
        market: Annotated[Sequence[Card], Among(CARDS, count=range(1, 3))] = (MILL,),
        deck: Annotated[Sequence[Card] | None, Among(CARDS, repeats=True)] = None,
        prize: Annotated[Card, Among(CARDS)] = FORT,
    ) -> None:
        self.given = (size, rounds, odds, dice, market, deck, prize)

    @move
    def wait(self) -> None: ...


def start(game=Town, **options):
    return playtable.load(game, options=options, engine="interpreted").start(1)


def test_values_within_their_ranges_are_taken():
    assert start(size="10", rounds=1, odds="1", dice="1,6").rules.given[:4] == (10, 1, 1.0, (1, 6))


def test_the_rules_are_given_cards_and_the_record_holds_names():
    assert start().rules.given[4:] == ((MILL,), None, FORT)
    state = start(market="OLD inn, fort", deck=[MILL, "mill"], prize="old_inn")
    assert state.rules.given[4:] == ((INN, FORT), (MILL, MILL), INN)
    record = json.loads(json.dumps(state.record()))
    assert [record["options"][name] for name in ("market", "prize")] == [["old-inn", "fort"], "old-inn"]
    assert playtable.replay(record, engine="interpreted").rules.given == state.rules.given


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 5}, "`size` takes a whole number from 4 to 10, in steps of 2, not 5"),
        ({"size": "12"}, "not 12"),
        ({"rounds": 0}, "`rounds` takes a whole number of at least 1, not 0"),
        ({"odds": 1.5}, "`odds` takes a number from 0 to 1, not 1.5"),
        ({"dice": [3, 7]}, "from 1 to 6, not 7"),
        ({"market": "mil"}, 'cannot name "mil". Did you mean "mill"'),
        ({"market": "mill,Mill"}, 'names "mill" more than once'),
        ({"market": CARDS}, "takes 1 to 2 names, not 3"),
        ({"market": 7}, 'cannot name "7"'),
        ({"market": None}, "`market` takes a list of 1 to 2 names"),
        ({"prize": "none"}, "`prize` takes a name"),
    ],
)
def test_a_value_outside_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        start(**options)


def test_a_form_offers_the_cards():
    offer = offer_of(options_of(Town)["market"].annotation)
    assert [(each.value, each.label) for each in offer.choices(Town)][:2] == [
        ("old-inn", "Old Inn"),
        ("mill", "Mill"),
    ]
    assert offer.most == 2


def test_cards_named_from_a_sheet_are_those_of_the_sheet_as_it_was_set(tmp_path):
    (tmp_path / "cards.csv").write_text("name,cost\nMill,3\nFort,5\n")
    (tmp_path / "town.py").write_text(
        "from collections.abc import Sequence\n"
        "from typing import Annotated\n"
        "from playtable.rules import Among, Sheet\n"
        f"from {__name__} import Card, Town\n"
        "CARDS = Sheet('cards.csv', Card)\n"
        "class Sheeted(Town):\n"
        "    def __init__(self, cards: Sequence[Card] = CARDS,\n"
        "                 prize: Annotated[Card, Among(CARDS)] = 'Fort'):\n"
        "        self.prize = prize\n"
    )
    assert start(tmp_path / "town.py", **{"cards.fort.cost": 9}).rules.prize == Card("Fort", 9)
