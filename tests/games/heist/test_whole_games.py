"""Seeded games over all crews: cards are conserved, secrets are kept, and the engines agree."""

import random
from collections import Counter

import pytest

import playtable
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import LOOT
from playtable.games.heist.plan import PLAN
from playtable.games.heist.roles import ROLES
from playtable.games.heist.rooms import TILES
from playtable.games.heist.tools import TOOLS
from tests.games.heist.scenes import key, legal
from tests.shared import IS_THOROUGH

SIDES = [key(role) for role in ROLES]
CREWS = [
    (SIDES[0:8:2], "beginner"),
    (SIDES[1:8:2], "random"),
    (SIDES[8:16:2], "random"),
    (SIDES[9:18:2][:3], "beginner"),
    (["lookout-a", "planner-b"], "random"),
    (["lookout-b", "engineer-b"], "beginner"),
]


def load(crew, walls, engine="interpreted"):
    return playtable.load("heist", options={"crew": crew, "walls": walls, "cheats": True}, engine=engine)


def wander(state, seed, length):
    """Play at random, cheating for stealth and actions so as to get deep into the building."""
    dice = random.Random(seed)
    while state.result is None and len(state.history) < length:
        offered = [action for action in legal(state) if action not in ("cheat 1", "cheat 2")]
        safe_work = [action for action in offered if action.startswith(("roll", "add-die"))]
        action = dice.choice(safe_work or offered + [each for each in offered if each.startswith("move")])
        state.apply(action)
        yield action


def assert_cards_are_conserved(game):
    held = [item for burglar in game.crew for item in burglar.items]
    held += [lying.item for lying in game.building.lying]
    assert Counter([*held, *game.tools.cards, *game.tools.discards, *game.loot]) == Counter([*TOOLS, *LOOT])
    assert Counter([*game.events.cards, *game.events.discards]) == Counter(EVENTS)
    assert Counter(tile for floor in game._tiles for tile in floor) == Counter(TILES)
    for guard in game.guards:
        assert sorted([*guard.patrol.cards, *guard.patrol.discards]) == list(PLAN.layer(guard.floor))


def assert_building_fits_what_is_known(game):
    tiles = [tile for floor in game._tiles for tile in floor]
    for floor in game._tiles:
        names = Counter(tile.name for tile in floor)
        assert (names["Safe"], names["Stairs"]) == (1, 1)
    is_cutter_unused = key(TOOLS[5]) in map(key, game.tools.cards) and not game.tools.discards
    for room, tile in game.building.rooms.items():
        assert tiles[room.index] is tile
        if room.z > 0:
            below = PLAN.at(room.x, room.y, room.z - 1)
            is_stairs, is_linked = tiles[below.index].name == "Stairs", below in game.building.stairs
            assert is_linked == is_stairs or (is_linked and not is_cutter_unused)


def test_the_crews_below_have_every_side():
    assert {side for crew, _ in CREWS for side in crew} == set(SIDES)


@pytest.mark.parametrize(("crew", "walls"), CREWS)
def test_a_sample_looks_the_same_all_through_a_game_and_conserves_every_card(crew, walls):
    state = load(crew, walls).start(seed=len(crew))
    for step, _ in enumerate(wander(state, 1, 90)):
        if state.result is None and (IS_THOROUGH or state.prompt or step % 3 == 0):
            sample = state.resample(state.seat, seed=step)
            assert sample.view(state.seat) == state.view(state.seat)
            assert (sample.log(), legal(sample)) == (state.log(), legal(state))
            assert sample.describe() == state.describe()
            assert_building_fits_what_is_known(sample.rules)
            if state.prompt is None:
                assert_cards_are_conserved(sample.rules)


def test_samples_keep_a_shown_stair_link_and_vary_all_else():
    def peek_at_the_top_floor(game):
        for room in PLAN.layer(2):
            game.reveal(room)

    state = load(*CREWS[0]).start(seed=3, arrange=peek_at_the_top_floor)
    state.apply("room 1:A1")
    samples = [state.resample(0, seed=seed).rules for seed in range(30)]
    for game in samples:
        assert_building_fits_what_is_known(game)
    stairs = [[tile.name for tile in game._tiles[1]].index("Stairs") for game in samples]
    safes = [[tile.name for tile in game._tiles[1]].index("Safe") for game in samples]
    assert (len(set(stairs)), len(set(safes)) > 6) == (1, True)
    assert len({tile for game in samples for tile in game._tiles[1] if tile.name == "Stairs"}) > 1


@pytest.mark.parametrize(("crew", "walls"), CREWS)
def test_both_engines_agree_step_for_step(crew, walls):
    pytest.importorskip("llvmlite")
    for seed in range(2 if IS_THOROUGH else 1):
        compiled = load(crew, walls, "compiled").start(seed=seed)
        interpreted = load(crew, walls).start(seed=seed)
        for action in wander(interpreted, seed, 250):
            compiled.apply(action)
            assert (compiled.seat, legal(compiled)) == (interpreted.seat, legal(interpreted))
        assert (compiled.result is None) == (interpreted.result is None)


def test_a_crew_of_bots_can_win():
    pytest.importorskip("llvmlite")
    game = playtable.load("heist", options={"cheats": True}, engine="compiled")
    for seed in range(202, 210):
        state, bot = game.start(seed=seed), playtable.bot("mcts:50", seed=seed)
        while state.result is None:
            state.apply(bot.choose(state))
        if state.result.outcome == "win":
            return
    pytest.fail("The crew lost every game.")
