"""The table in a browser, as a drawing."""

import random

import pytest

import playtable
from playtable.engine.display.pictures import Look, cover_of, picture_of
from playtable.games.shapes_and_tiles import Kind, RuledByCount, ShapesAndTiles, box
from playtable.games.shapes_and_tiles.picture.emblems import EMBLEMS
from playtable.scene import Button, Play, Select, Undo
from tests.games.clicking import elements, keyed, legal_actions, reachable_actions, scene, words
from tests.games.shapes_and_tiles.positions import play, start
from tests.shared import IS_THOROUGH


def clicks(drawn):
    return [part.click for part in elements(drawn) if part.click]


def buttons(drawn):
    return {part.label or words(part): part.click for part in elements(drawn) if isinstance(part, Button)}


@pytest.mark.parametrize("first", range(0, len(box.TILES), 8))
def test_clicks_reach_every_legal_action_and_no_other(first):
    tiles = [tile.key() for tile in (box.TILES * 2)[first : first + 9]]
    state = playtable.load("shapes-and-tiles", options={"tiles": tiles}, engine="interpreted").start(first)
    dice = random.Random(first)
    while state.result is None:
        if state.prompt or dice.random() < (0.2 if IS_THOROUGH else 0.05):
            assert reachable_actions(state, seat=state.seat) == legal_actions(state, state.seat)
        if dice.random() < (0.3 if state.prompt else 0.03):
            assert reachable_actions(state, seat=state.seat, compact=True) == legal_actions(state, state.seat)
            assert reachable_actions(state, seat=1 - state.seat) == reachable_actions(state) == set()
        state.apply(dice.choice(state.legal_actions()))
    assert reachable_actions(state, seat=0) == set()


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("5[-ss] B2[cc]", "trump triangle 5 blue-square"),
        ("5[T] R1=altar[CCS] R2=lever[SS]", ""),
        ("5[T] R2=lever[SS]", "power 2, tile 1"),
        ("5=spear[TT]", "use 5, shape 5 red-triangle"),
    ],
)
def test_burials_powers_and_a_second_shape_like_the_paid_one_are_in_reach(position, moves, compact):
    state = play(start(position), moves)
    assert reachable_actions(state, seat=state.seat, compact=compact) == legal_actions(state, state.seat)


def test_an_upright_tablet_reaches_every_legal_action():
    state = start("2=pluto[CCs] R1=pyre[C]")
    assert reachable_actions(state, seat=0, room=(800, 1000)) == legal_actions(state, 0)


def test_a_tile_shows_its_name_text_powers_ruler_and_cooldown():
    card = keyed(scene(start("4=red-dwarf[Sst]*"), seat=0))["tile Red Dwarf"]
    assert words(card) == (
        "Red Dwarf |  Count 1 | 4 | Use (present here): pay; choose any two tiles; they exchange positions."
        " | Power | 2 | 5 |  Blue rules |  Cooldown"
    )
    assert "Power: red 2, blue 5; blue rules; on cooldown" in card.label


def test_each_player_has_a_score_a_bank_figures_and_a_standing():
    state = start(
        "4[-Ts] 5[tttS] R1=lever[S]* B2[cs] banks[CCT/s] score[12/-3] round=2 passed=blue first=blue"
    )
    drawn = scene(state, seat=0, names=("Ann", "Bo"))
    told, labels = words(drawn), {part.label for part in elements(drawn)}
    assert "Ann (red) | Score 12 | To move | 2 | 0 | 1 | Presence 2 · Peak 3" in told
    assert "Bo (blue) | Score -3 | Passed | First player | 0 | 1 | 0 | Presence 2 · Peak 9" in told
    assert "Garden | Takes circles, squares | Start: if full, produce a circle." in told
    assert {"Red's Lever, 1 of 2: square", "Blue's Garden, 2 of 3: circle, square"} <= labels
    assert "1. Columns | Round 2: Rows | +10 per row whose three tiles you rule. | 3. Ruled Tiles" in told


def test_a_shape_in_hand_can_only_be_placed_or_put_back():
    drawn = scene(start("1=ember[c] 2=pluto[CC] 3[t]"), seat=0, selection={"kind": "square"})
    assert {click.action for click in clicks(drawn) if isinstance(click, Play)} == {
        "trump square 2 red-circle",
        *(f"place square {position}" for position in range(2, 10)),
    }
    assert buttons(drawn) == {"Take back": Select()}


def test_a_choice_names_its_effect_and_the_other_player_sees_who_is_asked():
    state = play(start("1=captain[C] 2[t] 6=lion[C]"), "use 6, tile 3")
    asked = scene(state, seat=0)
    assert "Captain: burn a shape?" in words(asked)
    assert buttons(asked) == {"Skip": Play("skip")}
    assert "Waiting for Ann (red)." in words(scene(state, seat=1, names=("Ann", "Bo")))


def test_a_use_with_open_choices_marks_those_made_and_can_be_taken_back():
    drawn = scene(play(start("2=highway[CS] 6[t]"), "use 2, shape 2 red-circle"), seat=0)
    assert buttons(drawn) == {"Take back": Undo()}
    marked = [part.label.split(",")[0] for part in elements(drawn) if part.mark == "selected"]
    assert marked == ["Highway", "1 red circle"]


def test_a_use_that_yields_nothing_is_not_shown_as_open():
    drawn = scene(play(start("2=turbine[C] passed=blue"), "use 2"), seat=1)
    assert not [part for part in elements(drawn) if part.mark == "selected"]


@pytest.mark.parametrize(
    ("position", "moves", "shape", "origin"),
    [
        ("", "place circle 5", "Calculus 0 red-circle", "bank red-circle"),
        ("5[c]", "trump square 5 blue-circle", "Calculus 0 red-square", "bank red-square"),
        ("5[c]", "trump square 5 blue-circle, blue bury 1", "Well 0 blue-circle", "slots of Calculus"),
        ("6=lion[C]", "use 6, tile 3", "Prince 1 red-circle", "emblem of Lion"),
    ],
)
def test_a_new_shape_flies_from_where_it_came(position, moves, shape, origin):
    parts = keyed(scene(play(start(position), moves), seat=0))
    assert parts[shape].origin == origin
    assert origin in parts


def test_the_end_lists_the_final_effects_both_scores_and_the_winner():
    state = play(
        start("1[TTT] 2[cc] 3[CC] 4=orbit[c] 5=pluto[c] 6=lion[c] 7[c] 8[c] 9[C]"), "pass, blue pass"
    )
    dialog = scene(state, seat=0).dialog
    assert dialog.title == "Blue wins, 20 to 10."
    assert " ".join(words(dialog).replace("|", "").split()) == (
        "Red Blue Before Final effects 2 10 King +15 Duke +7 Prince +3 Boron +3 Jester -10 Score 10 20"
    )
    assert scene(state, seat=0, memory=dialog.close.values).dialog is None


def test_every_tile_and_power_has_an_emblem_of_its_own():
    assert len({EMBLEMS[card.key()] for card in (*box.TILES, *box.POWERS)}) == 39 + 7
    assert all(bonus.key() in EMBLEMS for bonus in box.BONUSES)


class Moon(RuledByCount):
    """Final: <b>nothing</b>."""

    slots = 20
    to_rule = 1

    def can_use(self, game, here, seat):
        return True

    def use(self, game, here, seat):
        game.produce(self, seat, game.choose(seat, "Moon: produce what?", Kind))


class WithMoon(ShapesAndTiles):
    tile_classes = (Moon, *box.TILES[:8])
    answers = ShapesAndTiles.answers | {"kind": Kind}


def test_an_authors_own_tile_is_drawn_with_its_text_as_text_and_its_own_answers():
    state = playtable.load(WithMoon, engine="interpreted").start(1)
    assert "&lt;b&gt;nothing&lt;/b&gt;" in picture_of(state, Look(seat=0))["html"]
    state.apply(next(action for action in legal_actions(state, 0) if action.startswith("use")))
    assert reachable_actions(state, seat=0) == {"kind circle", "kind square", "kind triangle"}


def test_nonsense_from_the_page_is_ignored():
    state = start("banks[C/c]")
    odd = scene(state, seat=0, compact=True, selection={"kind": "triangle", "tile": 7}, memory={"tiles": 3})
    assert odd.dialog is None
    assert "pass" in [click.action for click in clicks(odd) if isinstance(click, Play)]


def test_the_cover_is_a_picture_of_its_own():
    assert 'viewBox="0 0 320 200"' in cover_of(start())
