"""The draw, the options that fix it, and the numbers that a designer varies."""

import collections

import pytest

import playtable
from playtable.errors import UsageError
from playtable.games.shapes_and_tiles import RuledByCount, ShapesAndTiles, box
from tests.games.shapes_and_tiles.positions import Case, start

TILES = ["ash", "red-dwarf", "king", "duke", "queen", "prince", "jester", "lion", "wolf"]
POWERS = ["lever", "well", "pyre"]
BONUSES = ["chain-circles", "rows", "columns", "ruled-tiles", "peak-points", "chain-points"]


def load(options=None, engine="interpreted"):
    return playtable.load("shapes-and-tiles", options=options, engine=engine)


def drawn(state):
    rules = state.rules
    red, blue = ([grave.power.key() for grave in side.graveyard] for side in rules.sides)
    assert red == blue
    return [site.tile.key() for site in rules.board.sites], red, [bonus.key() for bonus in rules.bonuses]


def test_the_draw_is_even_and_has_no_repeats():
    game, seen = load(), [collections.Counter() for _ in range(3)]
    for seed in range(400):
        for counter, names, count in zip(seen, drawn(game.start(seed=seed)), (9, 3, 6), strict=True):
            assert len(set(names)) == len(names) == count
            counter.update(names)
    for counter, count, total in zip(seen, (9, 3, 6), (39, 7, 9), strict=True):
        chance = count / total
        assert len(counter) == total
        assert all(
            abs(times - 400 * chance) < 4 * (400 * chance * (1 - chance)) ** 0.5 for times in counter.values()
        )


def test_with_all_three_lists_the_seed_has_no_effect(engine):
    game = load({"tiles": TILES, "powers": POWERS, "bonuses": BONUSES}, engine)
    assert drawn(game.start(seed=1)) == drawn(game.start(seed=2)) == (TILES, POWERS, BONUSES)


def test_other_options_do_not_compile_again():
    pytest.importorskip("llvmlite")
    load(engine="compiled")
    compiled = []
    options = {"tiles": TILES[::-1], "powers": POWERS, "turn_limit": 7, "numbers.ash.slots": 9}
    playtable.load(
        "shapes-and-tiles", options=options, engine="compiled", on_compile=lambda: compiled.append(True)
    )
    assert not compiled


def test_what_is_not_listed_is_still_drawn():
    game = load({"powers": POWERS})
    first, second = drawn(game.start(seed=1)), drawn(game.start(seed=2))
    assert first[1] == second[1] == POWERS
    assert first[0] != second[0]


def test_names_may_be_written_as_on_the_tiles():
    assert drawn(load({"tiles": ["ASH", "Red Dwarf", *TILES[2:]]}).start(seed=1))[0] == TILES


def test_a_list_may_be_typed_with_commas():
    assert drawn(load({"powers": "lever,well,pyre"}).start(seed=1))[1] == POWERS


def test_any_turn_limit_from_one_up_is_taken(engine):
    assert len(load({"turn_limit": 2**62}, engine).start(seed=1).legal_actions()) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"tiles": ["red-dwraf", *TILES[2:], "ash"]},
            '`tiles` cannot name "red-dwraf". Did you mean "red-dwarf"',
        ),
        ({"tiles": [*TILES[:8], "ash"]}, '"ash" more than once'),
        ({"tiles": TILES[:8]}, "`tiles` takes 9 names, not 8"),
        ({"tiles": []}, "`tiles` takes 9 names, not 0"),
        ({"powers": [*POWERS, "altar"]}, "`powers` takes 3 names, not 4"),
        ({"powers": ["king", "well", "pyre"]}, '`powers` cannot name "king"'),
        ({"bonuses": ["row", *BONUSES[2:], "chain-circles"]}, 'Did you mean "rows"'),
        ({"turn_limit": 0}, "`turn_limit` takes a whole number of at least 1, not 0"),
        ({"numbers.ahs.points": 3}, 'no tile, power or bonus "ahs". Did you mean "ash"'),
        ({"numbers.ash.point": 3}, 'Ash has no number "point". Did you mean "points"'),
        ({"numbers.chain-circles.points": 3}, "Chain Circles has no numbers"),
        ({"numbers.ash.slots": 0}, "numbers.ash.slots must be a whole number from 1 to 20, not 0"),
        ({"numbers.ash.slots": 10**9}, "from 1 to 20"),
        ({"numbers.ash.points": 1000}, "from -999 to 999"),
        ({"numbers.peak-circles.per": 0}, "from 1 to 99"),
        ({"numbers.forge.slots": 1}, "Forge cannot burn 2 shapes"),
        ({"numbers.ash.points": "many"}, "many"),
        ({"numbers.ash.points": 2.5}, "2.5"),
        ({"numbers.ash": 3}, "ash"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        load(options)


def test_varied_numbers_change_play():
    numbers = "ash.points=3 ash.needs=1 pluto.burns=1 pluto.slots=2 pluto.to_rule=2"
    changes = "5[-C] score[3/0] banks[CSST/cst]"
    Case(
        f"1=ash[C] 5=pluto[CC] {numbers}",
        "use 5, blue place circle 5",
        f"{changes} 5[cC] banks[CSST/st]",
        "red",
        not_legal="use 5, place circle 5",
    ).check()


def test_varied_numbers_reach_each_engine(engine):
    options = {"tiles": TILES, "bonuses": BONUSES, "numbers.king.small_points": "-7"}
    state = load(options, engine).start(seed=1)
    state.apply("place triangle 3")
    while state.result is None:
        state.apply("pass")
    # Ruled Tiles gives 2, Peak Points 3 and Chain Points 3.
    assert state.result.scores == (2 + 3 + 3 - 7, 0)


def test_varied_numbers_show_in_the_text_of_that_game_only():
    varied = start("1=pluto[] pluto.burns=1").rules.board.sites[0].tile
    assert varied.text == "Use (ruler with 1+ circles here): burn your first 1 circle here; produce a square."
    assert start("1=pluto[]").rules.board.sites[0].tile.burns == 2


@pytest.mark.parametrize("cls", box.TILES + box.POWERS + box.BONUSES, ids=lambda cls: cls.key())
def test_players_are_shown_every_number(cls):
    shown = cls.__doc__ + getattr(cls, "ruling", "")
    assert [name for name in cls.printed_numbers() if name != "slots" and "{" + name not in shown] == []


class Slotless(RuledByCount):
    """No effect."""

    to_rule = 1


class Misprinted(RuledByCount):
    """Final: ruler {piont}."""

    slots, to_rule, points = 3, 1, 2


@pytest.mark.parametrize(
    ("added", "message"),
    [
        (Slotless, "Slotless needs a line that sets `slots`"),
        (Misprinted, 'names "piont", which is none of its numbers. Did you mean "points"'),
        (box.TILES[0], 'named "algebra"'),
    ],
)
def test_a_faulty_new_tile_is_refused(added, message):
    class Extended(ShapesAndTiles):
        tile_classes = (*ShapesAndTiles.tile_classes, added)

    with pytest.raises(playtable.errors.PlaytableError, match=message):
        playtable.load(Extended, engine="interpreted")
