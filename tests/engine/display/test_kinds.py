"""The automatic tables of games of many kinds, each written its own way and with no thought for a table."""

import functools
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

import playtable
from playtable.engine.display.pictures import Look, picture_of
from playtable.rules import Game, move
from playtable.scene.faces.face import face_of
from tests.scene.clicking import clicks, playable, shown

GAMES = Path(__file__).with_name("games")
JUMBLE = Path(__file__).parents[3] / "examples/jumble"


@functools.cache
def loaded(name):
    return playtable.load(GAMES / f"{name}.py", engine="interpreted")


def start(name, *actions):
    state = loaded(name).start(seed=4)
    for action in actions:
        state.apply(action)
    return state


def labels(state, seat=0, **look):
    return set(shown(state, seat, **look).values("aria-label"))


def made_on_the_table(state, **look):
    """The actions that one click on something other than a button makes, by that thing's label."""
    tags = shown(state, state.seat, **look).tags
    return {
        tag["aria-label"]: tag["data-play"] for name, tag in tags if "data-play" in tag and name != "button"
    }


@pytest.mark.parametrize("name", sorted(path.stem for path in GAMES.glob("[a-z]*.py")))
def test_clicks_lead_to_every_legal_action_and_no_key_is_used_twice(name):
    state, rng = start(name), random.Random(1)
    for steps in range(7):
        if steps % 6 == 0:
            keys = shown(state, state.seat, compact=steps == 0).values("data-key")
            assert len(keys) == len(set(keys))
        if steps == 0:
            assert playable(state, state.seat, compact=True) == set(map(str, state.legal_actions()))
        state.apply(rng.choice(state.legal_actions()))
    assert not clicks(state, None)


def test_a_card_that_a_move_gives_by_its_place_is_clicked():
    state = start("starports", *["launch 0"] * 5)
    row = [ship.name for ship in state.rules.row]
    bought = {row[int(action.split()[1])]: label for label, action in made_on_the_table(state).items()}
    assert bought and all(label.startswith(name) for name, label in bought.items())


def test_a_space_has_the_words_of_its_method_and_a_ring_for_each_free_place():
    page = shown(start("vineyard", "work hillside"), 0)
    assert "Sell all your wine for 3 fame each." in page.texts
    told = {"Hillside, +2 grapes, held by Seat 0", "School, \N{MINUS SIGN}4 gold, +3 fame"}
    assert told <= set(page.values("aria-label"))
    assert page.values("stroke-dasharray").count("2 2.45") == (2 - 1) + 1 + 1 + 3 + 1 + 2


def test_objects_that_hold_a_worker_are_spaces():
    assert made_on_the_table(start("outpost", "send 0"))["Solar farm, +2 energy, +1 ice"] == "send 2"
    assert "Polar cap, +3 ice, held by Seat 0" in labels(start("outpost", "send 0"))


def test_units_with_coordinates_stand_on_rows_of_terrain():
    state = start("trenches")
    assert {"Ground a3: Green, Squad, tank, strength 5; Plain", "Ground e2: Water"} <= labels(state)
    steps = made_on_the_table(state, selection={"0": "Ground a3", "verb": "advance"})
    assert steps["Ground b3: Plain"] == "advance 1 1 2"


def test_a_picture_in_letters_is_the_ground_under_a_dict_of_units():
    assert {"a2: Seat 0, Knight, hp 3; Grass", "e3: River", "c1: Wood"} <= labels(start("siege"))


def test_each_turn_of_a_hexagonal_tile_is_offered_as_a_picture():
    state = start("meadows")
    page = shown(state, 0, selection={"0": "#offer None 1", "1": "1,0", "verb": "lay"})
    assert page.values("data-play") == [f"lay 1 1 0 {turns}" for turns in range(6)]
    assert "Which way?" in page.texts and "5" not in page.texts


def test_a_seat_lays_tiles_and_writes_on_its_own_map():
    state = start("realms", "add 1 0")
    assert set(made_on_the_table(state).values()) == {"add -1 0", "add 0 -1", "add 0 1", "add 1 0"}
    assert any(label.startswith("1,0: Land") for label in labels(state, 1))
    sheets = made_on_the_table(start("plots", "write 0 1"))
    assert sheets["Seat 1: Sheet b1: empty"] == "write 0 1" and len(sheets) == 16


def test_a_colour_and_a_number_make_a_playing_card():
    state = start("kites")
    assert {f"{card.value} of {card.color}" for card in state.rules.hands[0]} <= labels(state)


def test_dice_are_held_and_boxes_filled_in_by_clicking_them():
    state = start("fives", "throw", "hold 3")
    made = made_on_the_table(state)
    assert (
        made[f"{state.rules.cubes[3]}, held"] == "hold 3" and made["Full house: blank"] == "write full_house"
    )
    total = sum(state.rules.cubes)
    state.apply("write chance")
    assert f"Chance: {total}" in labels(state)


def test_a_number_that_runs_to_a_finish_is_a_pawn_on_a_track():
    page = shown(start("derby", "trot"), 0)
    assert {"Square 0", "Square 1"} <= set(page.values("aria-label"))
    assert {"Start", "Finish", "to 11", "to 2", "30"} <= set(page.texts) and "31" not in page.texts


def test_one_of_many_numbers_is_stepped_to():
    page = shown(start("gavel", "bid 9"), 1, selection={"verb": "bid", "amounts": "58"})
    assert page.values("data-play") == ["bid 58"] and {"+1", "+5"} <= set(page.texts)


@pytest.mark.parametrize(
    ("name", "before", "link", "action"),
    [
        ("canals", ["dig Leeds Hull"], "Leeds-Wigan: 4 long", "dig Leeds Wigan"),
        ("airways", ["open 0"], "Alby-Brenby: 1 long, orange", "open 1"),
    ],
)
def test_a_link_in_plain_dicts_or_tuples_is_clicked_and_shows_its_owner(name, before, link, action):
    state = start(name, *before)
    assert made_on_the_table(state)[link] == action
    assert sum("Seat 0; " in label and "just played" in label for label in labels(state)) == 1


def test_each_of_two_links_between_the_same_towns_is_drawn():
    assert {"Oxford-London red: 3 long, red", "Oxford-London blue: 3 long, blue"} <= labels(start("coaches"))


@dataclass(frozen=True)
class Recipe:
    give: str
    get: str


GOODS = ["wood", "stone", "gold", "clay", "wheat"]
RECIPES = [Recipe(give, get) for give, get in zip(GOODS, GOODS[1:] + GOODS[:1], strict=True)]


class Barter(Game):
    def __init__(self) -> None:
        self.dice = [3, 4]

    @move(over={"recipe": RECIPES})
    def swap(self, recipe: Recipe) -> None:
        self.dice[0] += 1


def test_a_table_of_goods_is_no_map_and_a_name_alone_makes_no_dice():
    page = shown(playtable.load(Barter, engine="interpreted").start(), 0)
    assert "Map" not in page.values("aria-label") and {"3", "4"} <= set(page.texts)


ILLUSTRATED = """
from dataclasses import dataclass
from playtable.rules import Game, move

@dataclass(frozen=True)
class Spell:
    name: str
    cost: str
    text: str
    art: str

class Grimoire(Game):
    def __init__(self) -> None:
        self.shelf = [Spell("Ember", "2 coal", "Deal 2 damage.", "ember.png")]

    @move
    def wait(self) -> None: ...
"""


def test_a_card_has_the_colour_at_the_table_that_it_has_on_paper():
    state = playtable.load(JUMBLE / "jumble.py", engine="interpreted").start(seed=1)
    assert face_of(state.rules.table[0]).colour in picture_of(state, Look(seat=0))["html"]


def test_a_json_card_has_its_picture(tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "teapot.png")
    (tmp_path / "wares.csv").write_text("Name,Copies,Cost,Points,Income,Art\nTeapot,9,2,1,0,teapot.png\n")
    (tmp_path / "jumble.json").write_bytes((JUMBLE / "jumble.json").read_bytes())
    page = shown(playtable.load(tmp_path / "jumble.json", engine="interpreted").start(), 0)
    assert page.values("href")[0].startswith("data:image/")


def test_a_card_has_its_picture_beside_text_that_wraps(tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "ember.png")
    (tmp_path / "grimoire.py").write_text(ILLUSTRATED)
    page = shown(playtable.load(tmp_path / "grimoire.py", engine="interpreted").start(), 0)
    assert page.values("href")[0].startswith("data:image/") and {"Deal 2 damage.", "2 coal"} <= set(
        page.texts
    )
