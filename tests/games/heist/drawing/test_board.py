"""What the board and the panels show."""

import subprocess
import sys

import pytest

import playtable
from playtable.engine.display.pictures import cover_of
from playtable.games.heist import Heist
from playtable.games.heist.cards import Event, Loot, Tool, Who
from playtable.games.heist.drawing.art import events, items, people, rooms
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import LOOT
from playtable.games.heist.roles import ROLES
from playtable.games.heist.rooms import TILES
from playtable.games.heist.tools import TOOLS
from playtable.rules import Deck, Pack, Pile
from tests.games.heist.drawing.hands import Hands, words
from tests.games.heist.scenes import CARDS, at, scene


def test_every_room_item_and_burglar_has_an_emblem_of_its_own():
    emblems = [rooms.ROOMS[name] for name in {tile.name for tile in TILES}]
    emblems += [items.ITEMS[name] for name in {item.name for item in (*TOOLS, *LOOT)}]
    emblems += [people.PORTRAITS[who] for who in Who]
    assert len(set(emblems)) == 20 + 25 + 9
    assert set(events.EVENTS) == {event.name for event in EVENTS}


def test_the_art_is_not_imported_until_somebody_looks():
    code = "import sys, playtable.games.heist; print(*(name for name in sys.modules if '.drawing.' in name))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_lobby_and_a_notebook_get_pictures():
    state = playtable.load("heist", engine="interpreted").start(seed=1)
    assert 'viewBox="0 0 320 200"' in cover_of(state)
    assert "1:A1 hidden" in state.picture().html


def put_bird(room):
    return lambda game: setattr(game, "bird", at(room))


def feed_guard(game):
    game.guards[0].has_snack = True


@pytest.mark.parametrize(
    ("position", "route", "destination", "halt"),
    [
        ({"guards": "1:B1>D3 s2"}, "B2 C2 C3", "D3", "C2"),
        ({"guards": "1:B1>D3 s4"}, "B2 C2 C3", "D3", None),
        ({"guards": "1:B1>A1 s2", "alarms": "1:D3"}, "B2 C2 C3", "D3", "C3"),
        (
            {"guards": "1:B1>D3 s3", "crew": "bird-handler-a", "then": put_bird("1:B2")},
            "B2 C2 C3",
            "D3",
            "C2",
        ),
        (
            {"guards": "1:B1>D3 s3", "crew": "bird-handler-b", "then": put_bird("1:B1")},
            "B2 C2 C3",
            "D3",
            "B1",
        ),
        ({"guards": "1:B1>D3 s3", "then": feed_guard}, "B2 C2 C3", "D3", "B1"),
    ],
)
def test_the_patrol_path_marks_the_destination_and_where_the_phase_will_stop(
    position, route, destination, halt
):
    hands = Hands(scene("1:A4", actions=0, **position))
    assert hands.rooms_with("on the guard's route") == [f"1:{room}" for room in route.split()]
    assert hands.rooms_with("guard's destination") == [f"1:{destination}"]
    assert hands.rooms_with("guard stops here") == ([f"1:{halt}"] if halt else [])
    assert (hands.find("destination 1") is not None, hands.find("halt 1") is not None) == (True, bool(halt))
    assert hands.click("End Turn").state.rules.guards[0].room == at(f"1:{halt or destination}")


def test_a_sleeping_guard_has_no_path():
    hands = Hands(scene("1:A4")).click("Floor above")
    assert (hands.floor, hands.rooms_with("guard"), hands.find("destination 2")) == (2, [], None)


def test_a_room_shows_all_that_is_in_it():
    hands = Hands(
        scene(
            "1:B2",
            rooms={"1:B2": "Washroom", "1:C2": "Stairs 5"},
            marked="1:B2",
            alarms="1:B2",
            lying={"cat": "1:B2"},
            then=put_bird("1:B2"),
        )
    )
    assert set(hands.room("1:B2")) >= {
        "1:B2 Washroom 5",
        "Hacker",
        "alarm",
        "marked",
        "3 cover tokens",
        "bird",
        "Cat",
    }
    assert all(hands.find(key) for key in ("alarm 1:B2", "mark 1:B2", "bird", "pawn Hacker"))
    assert "stairs up" in hands.room("1:C2")
    assert hands.click("Floor above").rooms_with("stairs down") == ["2:C2"]


def test_a_safe_shows_its_dice_and_the_known_combination():
    numbers = {"1:B2": "Safe", "1:A2": "3", "1:C2": "3", "1:D2": "5", "1:B1": "1", "1:B3": "6"}
    hands = Hands(scene("1:B2", rooms=numbers, hidden={"1:B4": "Laser 3"}, marked="1:D2", dice={1: 2}))
    assert "Safe 1 3 3 5 6 ? 2" in hands.text("Floor 1")
    assert "2 dice. Still to be rolled: a 1, a 3, a 6 and 1 hidden number." in hands.click("1:B2").text(
        "Description"
    )


def test_the_description_is_of_the_selected_room_or_else_the_burglar():
    hands = Hands(scene("1:A2", crew="scout-a", rooms={"1:B2": "Lobby"}, hidden={"1:A1": "Safe"}))
    assert "behind a wall" in hands.text("Description")
    assert "A guard in an open neighbour sees in." in hands.click("1:B2").text("Description")
    assert "Safe" not in hands.click("1:A1").text("Description") + hands.find("room 1:A1").about
    assert "behind a wall" in hands.click("1:A1").text("Description")


@pytest.mark.parametrize("compact", [False, True])
def test_the_standing_facts_are_on_screen(compact):
    position = {"stealth": (2, 0), "tokens": {"laser": 4, "print": 1}, "guards": "1:D4>A4 s5"}
    hands = Hands(scene("1:A1", "1:A2", actions=2, turn_limit=20, **position), compact=compact)
    assert hands.find("Phase: Burglar")
    assert hands.text("Actions left").startswith("2 actions left")
    assert "draws an event" in hands.text("Actions left")
    assert [hands.text(f"stealth {who}") for who in ("Hacker 2", "Scout 0")] == ["2 stealth", "0 stealth"]
    assert hands.text("Hack tokens").endswith("4 0 1")
    floors = hands.text("Floors").replace("Speed ", "")
    assert all(speed in floors for speed in ("Floor 1 5", "Floor 2 3", "Floor 3 4"))
    assert "20 turns left" in words(hands.scene)


def test_no_warning_comes_early():
    assert not any(
        text in words(Hands(scene("1:A1", actions=1, turn_limit=21)).scene)
        for text in ("an event", "turns left")
    )
    assert "an event" in words(Hands(scene("1:A1", actions=1, carrying={0: "rare-stamp"})).scene)


def test_loot_is_on_the_right_edge_with_its_text():
    hands = Hands(scene("1:A1", "1:A2", carrying={0: "skates", 1: "crown"}))
    assert hands.scene.right.children[-1] is hands.find("Loot")
    assert [each.tip for each in hands.find("Loot").children if each.tip] == [
        f"Crown, carried by Scout. {CARDS['crown'].text}"
    ]


class Rope(Tool):
    """Climb."""


class Vase(Loot):
    """Do not drop it."""


class Windfall(Event):
    """Take a tool and some loot."""

    def resolve(self, game, burglar):
        game.gain_tool(burglar)
        game.receive(burglar, game.loot.draw())


class Expanded(Heist):
    def __init__(self):
        super().__init__(crew=[role for role in ROLES if role.name in ("Hacker A", "Scout A")])
        self.tools, self.events = Deck(Pack(self, [Rope()])), Deck(Pack(self, [Windfall()]))
        self.loot = Pile(Pack(self, [Vase()]))
        self.loot.add_all()

    def usable_tools(self):
        return iter(())

    trading_partners = usable_tools


@pytest.mark.parametrize("compact", [False, True])
def test_cards_that_an_author_has_added_are_drawn(compact):
    state = playtable.load(Expanded, engine="interpreted").start(seed=1)
    state.apply(state.legal_actions()[0])
    hands = Hands(state, seat=0, compact=compact).click("End Turn")
    assert "Windfall Take a tool" in words(hands.scene.dialog)
    assert "Rope Climb." in words(hands.click("Continue").scene.dialog)
    assert "Do not drop it." in hands.click("Continue").wait().find("Vase, carried by Hacker").tip
