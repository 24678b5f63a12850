"""Hidden contents stay hidden: in views, logs, samples and the choices of bots."""

import collections
import random

import pytest

import playtable
from playtable.bagel.runtime.display import holders_for
from playtable.errors import IllegalAction
from playtable.rules.flow.log import EVERYONE
from tests.bagel.writing import choice, ctx, do, grid, holders, legal, load, one, place, sample, space, within

MINE = {"name": "hand", "player": ctx("currentPlayer")}
HELD = choice(within(**MINE))


def deal(seat):
    return do("TakeFrom", source=one(name="deck"), destination=one(name="hand", player=seat))


@pytest.fixture(scope="module")
def game():
    """Each seat is dealt two of eight cards. A bag of tiles has nothing to do with them."""
    hidden = {"contentsHiddenFrom": "All"}
    return load(
        entities=[
            *(
                space("deck", **hidden),
                space("bag", **hidden),
                space("bin", **hidden, hideLength=True),
                space("open"),
            ),
            space("hand", perPlayer=True, contentsHiddenFrom="Others"),
            {"name": "card", "variants": [{"n": n} for n in range(8)]},
            {"name": "tile", "variants": [{"n": n} for n in range(3)]},
        ],
        sharedBoard=[{"name": name} for name in ("deck", "bag", "bin", "open")],
        personalBoard=[{"name": "hand"}],
        initialMoves=[
            *(place("card", one(name="deck"), matchMultiple=True), do("Shuffle", target="deck")),
            *(place("tile", one(name="bag"), matchMultiple=True), do("Shuffle", target="bag")),
            *map(deal, "0011"),
        ],
        moves={
            "draw": deal(ctx("currentPlayer")),
            "show": do("MoveEntity", entity=HELD, destination=one(name="open")),
            "take": do("MoveEntity", entity=choice(within(name="open")), destination=one(**MINE)),
            "bin": do("MoveEntity", entity=HELD, destination=one(name="bin")),
            "burn": do("RemoveEntity", entity=HELD),
            "mark": do(
                "SetState",
                entity=one(within(**MINE)),
                state={"property": "mark", "playerChoice": True, "possibleValues": ["x", "y"]},
            ),
        },
    )


def dealt(game, order, *actions):
    state = game.start(seed=1, chance=[order, [0, 1, 2]])
    for action in actions:
        state.apply(action)
    return state


def truth(state):
    return holders_for(state.rules.table, EVERYONE)


def knowledge(state, seat):
    return state.view(seat), state.log(seat), state.legal_actions(seat), state.describe(seat)


ORDER, OTHER = [0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 7, 2, 6, 5, 3, 4]


def test_a_view_has_only_counts_or_not_even_those(game):
    seen = holders(dealt(game, ORDER), 0)
    assert [seen[name] for name in ("hand[0]", "hand[1]", "deck", "bin")] == [
        ["card[0]", "card[1]"],
        {"hidden": 2},
        {"hidden": 4},
        {"hidden": None},
    ]
    assert holders(dealt(game, ORDER))["hand[0]"] == {"hidden": 2}


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("draw", "draw"),
        ("show(card[2])", "show(card[2])"),
        ("bin(card[2])", "bin(card[7])"),
        ("burn(card[3])", "burn(card[7])"),
    ],
)
def test_twins_look_alike_and_give_the_same_samples(game, mine, theirs):
    first, second = dealt(game, ORDER, "show(card[0])", mine), dealt(game, OTHER, "show(card[0])", theirs)
    assert knowledge(first, 0) == knowledge(second, 0)
    assert first.view() == second.view()
    assert knowledge(first, 1) != knowledge(second, 1)
    for seed in range(2):
        assert truth(first.resample(0, seed)) == truth(second.resample(0, seed))


def test_a_state_chosen_in_secret_is_hidden_and_guessed(game):
    state = dealt(game, ORDER, "mark(x)")
    assert knowledge(state, 1) == knowledge(dealt(game, ORDER, "mark(y)"), 1)
    samples = [truth(state.resample(1, seed)) for seed in range(6)]
    assert {entry[1]["mark"] for each in samples for entry in each["hand[0]"] if isinstance(entry, list)} == {
        "x",
        "y",
    }
    assert samples == [
        truth(dealt(game, [6, 5, 2, 3, 0, 1, 4, 7], "mark(y)").resample(1, seed)) for seed in range(6)
    ]


def test_samples_are_even_and_keep_sorts_of_things_apart(game):
    state, counts = dealt(game, ORDER), collections.Counter()
    for seed in range(60):
        guess = truth(state.resample(0, seed))
        assert sorted(guess["bag"]) == ["tile[0]", "tile[1]", "tile[2]"]
        counts.update(guess["hand[1]"])
    assert sorted(counts) == [f"card[{n}]" for n in range(2, 8)]
    assert all(9 < count < 32 for count in counts.values())


def test_a_card_taken_openly_is_known_until_its_holder_parts_with_one_unseen(game):
    state = dealt(game, ORDER, "show(card[0])", "take(card[0])", "draw", "show(card[2])")
    assert all("card[0]" in truth(state.resample(0, seed))["hand[1]"] for seed in range(6))
    state.apply("draw")
    state.apply("bin(card[3])")
    assert not all("card[0]" in truth(state.resample(0, seed))["hand[1]"] for seed in range(6))


def test_a_cell_chosen_on_a_hidden_grid_is_hidden_and_guessed():
    sea = load(
        entities=[
            grid("sea", 3, 3, perPlayer=True, contentsHiddenFrom="Others"),
            {"name": "ship", "count": 4},
        ],
        sharedBoard=[],
        personalBoard=[{"name": "sea"}],
        moves={"moor": place("ship", choice(within(name="sea", player=ctx("currentPlayer"))))},
    )
    first, second = sea.start(seed=1), sea.start(seed=1)
    first.apply("moor(sea[0].a1)")
    second.apply("moor(sea[0].c2)")
    assert knowledge(first, 1) == knowledge(second, 1)
    samples = [truth(first.resample(1, seed)) for seed in range(8)]
    assert samples == [truth(second.resample(1, seed)) for seed in range(8)]
    assert len(set(map(str, samples))) > 3
    assert truth(first.resample(0, 1)) == truth(first)


def test_a_draw_cannot_be_taken_back(game):
    with pytest.raises(IllegalAction):
        dealt(game, ORDER, "draw").undo()


@pytest.mark.parametrize("name", ["own", "phases", "high-card", "eights"])
def test_a_sample_looks_the_same_to_its_seat_and_conserves_entities(game, name):
    state, dice, has_varied = (game if name == "own" else sample(name)).start(seed=2), random.Random(2), False
    while state.result is None and len(state.history) < 9:
        if len(state.history) % 4 == 0:
            seat = len(state.history) // 4 % 2
            guess = state.resample(seat, dice.randrange(1000))
            assert knowledge(guess, seat) == knowledge(state, seat)
            assert truth(guess.resample(seat, 5)) == truth(state.resample(seat, 5))
            assert everything(guess) == everything(state)
            has_varied |= truth(guess) != truth(state)
        state.apply(dice.choice(legal(state)))
    assert has_varied


def everything(state):
    table = state.rules.table
    held = [child for holder in table.entities for child in holder.children]
    assert sorted(entity.serial for entity in table.entities if entity.parent) == sorted(
        each.serial for each in held
    )
    return sorted(entity.kind.label for entity in table.entities + table.secrecy.gone)


def test_bots_do_not_see_the_truth(engine):
    twins = [
        sample("phases", engine, 2).start(seed=1, chance=[order])
        for order in ([0, 1, 2, 3, 4], [0, 4, 3, 2, 1])
    ]
    for state in twins:
        for action in ("keep(card[1])", "drop(card[2])", "draw"):
            state.apply(action)
    assert truth(twins[0]) != truth(twins[1])
    for seed in range(4):
        assert len({str(playtable.bot("mcts:12", seed=seed).choose(state)) for state in twins}) == 1
        assert truth(twins[0].resample(0, seed)) == truth(twins[1].resample(0, seed))


def shell_game(**more):
    """Seat 0 puts a pea, in plain sight until then, under one of its cups, and seat 1 lifts one."""
    cups = [{"n": n} for n in range(3)]
    return load(
        entities=[
            space("cup", player="0", contentsHiddenFrom="Others", variants=cups, **more),
            *(space("open"), {"name": "pea"}),
        ],
        sharedBoard=[{"name": "open"}, *({"name": "cup"} | cup for cup in cups)],
        initialMoves=[place("pea", one(name="open"))],
        moves={
            "hide": do("MoveEntity", entity=one(name="pea"), destination=choice(name="cup")),
            "lift": do("SetState", entity=choice(name="cup"), state={"property": "lifted", "value": True}),
        },
    )


@pytest.mark.parametrize(("hides_length", "seen"), [(True, None), (False, "hide(cup[1])")])
def test_a_destination_whose_length_is_hidden_is_not_named_to_others(hides_length, seen):
    state = shell_game(hideLength=hides_length).start()
    state.apply("hide(cup[1])")
    assert (state.log(0)[0]["action"], state.log(1)[0]["action"]) == ("hide(cup[1])", seen)


def test_choosing_a_holder_that_one_cannot_see_into_cannot_be_taken_back():
    state = shell_game(hideLength=True).start()
    state.apply("hide(cup[1])")
    assert state.can_undo()
    state.apply("lift(cup[2])")
    assert not state.can_undo()
