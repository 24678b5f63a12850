"""Seeded games over all crews: the table offers what is legal, keeps secrets and tells the log truly."""

import random
from itertools import chain, islice

import pytest

import playtable
from playtable.engine.display.pictures import Look, picture_of
from playtable.games.heist.drawing.moment import Moment
from playtable.games.heist.tools import TOOLS
from playtable.scene import Play, Select
from tests.games.heist.drawing.hands import Hands, parts
from tests.games.heist.scenes import legal
from tests.games.heist.test_whole_games import CREWS, wander


def equipped(number):
    """A game in which the first burglar starts with a share of the tools."""
    crew, walls = CREWS[number]

    def hand_out(game):
        for tool in TOOLS[number % 3 :: 3]:
            if tool in game.tools.cards:
                game.tools.cards.play(tool)
                game.crew[0].items.append(tool)

    options = {"crew": crew, "walls": walls, "cheats": True}
    game = playtable.load("heist", players=1 + number % 2, options=options, engine="interpreted")
    return game.start(seed=number, arrange=hand_out)


def reachable(state, compact, dice):
    """The actions that some run of clicks makes. Of the rooms that no action names, a few are tried."""
    hands, named = Hands(state, compact=compact), " ".join(legal(state, "move") + legal(state, "peek"))
    start = {**hands.memory, "cheats": 1}
    queue, tried, found = [({}, start)], set(), set()
    for selection, memory in queue:
        hands.selection, hands.memory = selection, memory
        clicks = [getattr(part, "click", None) for part in parts(hands.look().scene)]
        for click in filter(None, clicks):
            if isinstance(click, Play):
                found.add(click.action)
                continue
            chosen, noted = (
                (click.values, click.remember) if isinstance(click, Select) else (selection, click.values)
            )
            place = (str(chosen), None if "room" in chosen or "menu" in chosen else noted.get("floor"))
            if place not in tried:
                tried.add(place)
                if "room" not in chosen or chosen["room"] in named or dice.random() < 0.03:
                    queue.append((chosen, {**memory, **noted}))
    return sorted(found)


def kinds_of_action(state):
    """Each tool and each burglar's ability is a kind of its own."""
    kinds = {" ".join(action.split()[: 2 if action.startswith("use") else 1]) for action in legal(state)}
    return {state.rules.active.role.name if kind == "ability" else kind for kind in kinds}


def test_clicks_reach_every_legal_action_and_no_other():
    seen, dice = set(), random.Random(1)
    for number in range(len(CREWS)):
        state = equipped(number)
        for step, _ in enumerate(chain([None], wander(state, number, 120))):
            if (kinds := kinds_of_action(state)) - seen:
                seen |= kinds
                assert reachable(state, step % 2 == 1, dice) == legal(state)
    assert seen >= {"room", "move", "peek", "end", "cheat", "give", "take", "hack", "add-die", "roll"}
    assert sum(kind.startswith("use") for kind in seen) >= 10
    assert sum(kind[-2:] in (" A", " B") for kind in seen) >= 10


@pytest.mark.parametrize("number", range(len(CREWS)))
def test_a_state_and_its_resample_make_the_same_picture(number):
    state, dice, told = equipped(number), random.Random(number), 0
    for step, _ in enumerate(wander(state, number, 45)):
        if state.result is None and (step % 20 == 0 or state.prompt):
            hidden = dice.choice(list(state.rules.building.hidden)).name
            selection = dice.choice(
                [{"room": hidden}, {"room": hidden}, {"menu": "decks"}, {"menu": "tools"}]
            )
            memory = {"told": dice.choice([told, len(state.log())])}
            look = Look(
                seat=dice.choice([state.seat, state.seat, None]),
                selection=selection,
                memory=memory,
                compact=step % 5 == 0,
            )
            assert picture_of(state.resample(state.seat, seed=step), look) == picture_of(state, look)
        told = len(state.log())


def facts(moment, game):
    return (
        [(moment.room_of(each), moment.stealth(each), moment.is_on_roof(each)) for each in game.crew],
        [(moment.guard_room(floor), moment.destination(floor), moment.speed(floor)) for floor in range(3)],
        (moment.hidden, moment.alarms, moment.marked, moment.active.who),
    )


@pytest.mark.parametrize("number", [1, 2, 5])
def test_the_log_gives_back_each_earlier_position(number):
    state, earlier = equipped(number), {}
    for _ in islice(wander(state, number, 100), 0, None, 3):
        game, events = state.rules, state.events()
        earlier[len(events)] = facts(Moment(game, events, len(events)), game)
    assert {end: facts(Moment(game, events, end), game) for end in earlier} == earlier


@pytest.mark.parametrize("junk", ["", "use", "ability", "room", "<b>", -1, 10**30, 1])
def test_notes_that_the_table_never_wrote_do_no_harm(junk):
    state = equipped(0)
    list(wander(state, 0, 12))
    selection = dict.fromkeys(("room", "menu", "aim", "via", "step", "order"), junk)
    memory = dict.fromkeys(("told", "floor", "floor_for", "cheats", "closed"), junk)
    html = picture_of(state, Look(seat=0, selection=selection, memory=memory))["html"]
    assert "End Turn" in html
    assert "<b>" not in html
