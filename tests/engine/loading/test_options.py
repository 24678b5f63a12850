"""Options are checked against `__init__`, and converted from the command line's text."""

import enum
import json
import re
from collections.abc import Mapping, Sequence
from typing import Literal

import pytest

import playtable
from playtable import RecordError, UsageError
from playtable.engine import bundled_games
from playtable.games import BUNDLED
from playtable.rules import Game, move
from tests.engine.games import Nim


class Colour(enum.Enum):
    RED = 1
    SKY_BLUE = 2


class Tunable(Game):
    def __init__(
        self,
        size: int = 3,
        rate: float = 0.5,
        fast_play: bool = False,
        label: str = "",
        mode: Literal["easy", "hard", 3] = "easy",
        colour: Colour = Colour.RED,
        limit: int | None = 5,
        tiles: Sequence[str] | None = None,
        corner: tuple[int, int] = (0, 0),
        banned: frozenset[Colour] = frozenset(),
        numbers: Mapping[str, Mapping[str, int]] | None = None,
        prices: dict[int, float] = {1: 1.0, 2: 2.0},  # noqa: B006
        bare=4,
        anything=None,
    ) -> None:
        self._given = locals() | {"self": None}

    @move
    def wait(self) -> None: ...


def load(rules=Tunable, **options):
    return playtable.load(rules, options=options, engine="interpreted")


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("size", "-12", -12),
        ("rate", "1e-2", 0.01),
        ("rate", 2, 2.0),
        *(("fast_play", word, True) for word in ("on", "Yes", "TRUE", "1", True)),
        *(("fast_play", word, False) for word in ("off", "no", "False")),
        ("label", "12", "12"),
        ("mode", "HARD", "hard"),
        ("mode", "3", 3),
        ("colour", "sky-blue", Colour.SKY_BLUE),
        ("colour", 2, Colour.SKY_BLUE),
        ("limit", "none", None),
        ("limit", "7", 7),
        ("tiles", "ash, red dwarf,c", ("ash", "red dwarf", "c")),
        ("tiles", ["a,b"], ("a,b",)),
        ("tiles", "", ()),
        ("corner", "1,2", (1, 2)),
        ("banned", "red", frozenset({Colour.RED})),
        ("numbers", '{"ash": {"points": 3}}', {"ash": {"points": 3}}),
        ("prices", {"4": "2"}, {4: 2.0}),
        ("bare", "5", 5),
        ("anything", "[1, 2]", [1, 2]),
        ("anything", "word", "word"),
    ],
)
def test_a_value_is_converted_and_survives_a_record(name, given, expected):
    state = load(**{name: given}).start()
    replayed = playtable.replay(json.loads(json.dumps(state.record())), engine="interpreted")
    for value in (state.rules._given[name], state.game.options[name], replayed.game.options[name]):
        assert (value, type(value)) == (expected, type(expected))


def test_dotted_keys_reach_into_a_mapping_and_keep_the_rest():
    options = load(**{"numbers.ash.points": "3", "numbers.ash.power": 1, "prices.2": "9"}).options
    assert options["numbers"] == {"ash": {"points": 3, "power": 1}}
    assert options["prices"] == {1: 1.0, 2: 9.0}
    assert load().options["prices"] == {1: 1.0, 2: 2.0}


def test_a_name_may_have_hyphens_and_capitals():
    assert load(**{"Fast-Play": "on"}).options["fast_play"] is True


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("sise", 1, 'no option "sise". Did you mean "size"?'),
        ("players", 2, "the number of players"),
        ("size", "big", '`size` takes a whole number, not "big"'),
        ("size", 2.5, "a whole number"),
        ("size", True, "a whole number"),
        ("size", None, "a whole number"),
        ("size", 10**30, "a whole number"),
        ("rate", "nan", "a number"),
        ("fast_play", "maybe", "on or off"),
        ("label", 5, "text"),
        ("mode", "herd", 'Did you mean "hard"?'),
        ("colour", "x", "Choose from: red, sky-blue"),
        ("limit", "x", "a whole number"),
        ("tiles", 5, "a list"),
        ("corner", "1,2,3", "a list of 2 values"),
        ("numbers", "ash", "numbers.KEY=VALUE"),
        ("numbers.ash.points", "x", "`numbers.ash.points` takes a whole number"),
        ("size.x", 1, "Only a mapping has parts"),
    ],
)
def test_a_bad_option_says_what_would_do(name, given, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        load(**{name: given})


def test_the_games_own_objection_is_a_usage_error():
    with pytest.raises(UsageError, match="Nim: There must be at least one stone"):
        load(Nim, stones=0)


def test_an_option_without_a_default_is_required():
    class Needy(Nim):
        def __init__(self, piles: int, **options) -> None:
            super().__init__(**options)

    with pytest.raises(UsageError, match="needs the option `piles`"):
        load(Needy)
    assert load(Needy, piles="2", stones="4").start().rules.stones == 4


def test_a_value_that_json_cannot_hold_replays_with_the_loaded_game():
    game = load(anything=len)
    record = json.loads(json.dumps(game.start().record()))
    with pytest.raises(RecordError, match='"anything"'):
        playtable.replay(record)
    assert playtable.replay(record, game).rules._given["anything"] is len


def test_every_listed_default_can_be_typed_back():
    listings = bundled_games()
    assert [listing.name for listing in listings] == list(BUNDLED)
    for listing in listings:
        typed = {option.name: option.default_text for option in listing.options}
        assert load(listing.name, **typed).options == load(listing.name).options
        assert listing.summary and listing.default_players in listing.players
