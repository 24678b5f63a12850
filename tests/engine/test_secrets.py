"""Nothing that a seat is sent, and nothing that its bot does, depends on what it cannot know."""

import json
import pickle
import random
from collections import Counter

import pytest

import playtable
from playtable.games import BUNDLED
from tests.engine.playing import notations, play
from tests.engine.secret_games import AskedBids, Market, SealedBids
from tests.shared import IS_THOROUGH

GAMES = {
    "hearts": ("hearts", {}),
    "heist": ("heist", {}),
    "sealed-bids": (SealedBids, {}),
    "asked-bids": (AskedBids, {}),
    "open-bids": (AskedBids, {"openly": True}),
    "market": (Market, {}),
}


@pytest.fixture(params=[name for name in GAMES if name != "heist" or name in BUNDLED])
def game(request, engine):
    rules, options = GAMES[request.param]
    return playtable.load(rules, options=options, engine=engine)


def along(game, seed, most=8, length=None):
    """States of a random game, of which half wait on a question if so many do."""
    dice, state, states = random.Random(seed), game.start(seed), []
    while state.result is None and len(states) < (length or (60 if game.name in BUNDLED else 12)):
        states.append(state.copy())
        seat = dice.choice(state.seats)
        state.apply(dice.choice(state.legal_actions(seat)), seat)
    dice.shuffle(states)
    waiting = [state for state in states if state._position.checkpoint is not None][: most // 2]
    return (waiting + [state for state in states if state not in waiting])[:most]


def refusal(attempt):
    try:
        attempt()
    except playtable.IllegalAction as error:
        return str(error)
    return None


def sent(state, seat):
    """Every byte that a seat, or a spectator, could be sent."""
    things = [state.view(seat), state.log(seat), state.describe(seat), state.seats]
    if seat is not None:
        things += [notations(state, seat), state.can_undo(seat), refusal(lambda: state.copy().undo(seat))]
        things += [refusal(lambda text=text: state.copy().apply(text, seat)) for text in ("play QX", "9")]
    return json.dumps(things)


def places(rules):
    """The kinds in each place of each pack, and the value of each secret."""
    return [
        [
            (sorted if index in hidden._hands else list)(token.kind for token in place)
            for index, place in enumerate([*hidden._places, hidden._box])
        ]
        if hasattr(hidden, "_places")
        else hidden._token.kind
        for hidden in rules._flow.secrets.hidden_states
    ]


def components(state):
    return [
        Counter(kind for place in pack for kind in place)
        for pack in places(state.rules)
        if type(pack) is list
    ]


def test_row_1_and_2_a_sample_sends_a_seat_and_spectators_the_same_bytes(game):
    for index, state in enumerate(along(game, 1, most=8 if IS_THOROUGH else 4)):
        seat = index % game.players
        twin = state.resample(seat, index)
        assert sent(twin, seat) == sent(state, seat)
        assert sent(twin, None) == sent(state, None)


def hearts_twins(engine):
    """Two deals in which east and west hold each other's cards."""
    order = random.Random(1).sample(range(52), 52)
    swapped = order[:13] + order[39:] + order[26:39] + order[13:26]
    game = playtable.load("hearts", engine=engine)
    return game.start(1, chance=[order]), game.start(2, chance=[swapped])


def bid_twins(engine):
    game = playtable.load(SealedBids, engine=engine)
    first, second = game.start(1), game.start(2)
    first.apply("bid 0", 1)
    second.apply("bid 5", 1)
    return first, second


def asked_twins(engine):
    """Seat 0 has won at 4, and is asked for a prize while the other bids are still in a variable."""
    game = playtable.load(AskedBids, engine=engine)
    return tuple(
        play(game.start(seed), "auction", "number 4", f"number {low}", f"number {4 - low}")
        for seed, low in ((1, 0), (2, 3))
    )


def market_twins(engine):
    """Seat 0 has drawn two cards and is asked which to keep. Others hold other cards, in other orders."""
    game = playtable.load(Market, engine=engine)
    orders = [0, 2, 4, 6, 1, 3, 5, 8, 7, 9, 10, 11], [0, 2, 4, 11, 7, 6, 8, 3, 1, 9, 10, 5]
    return tuple(
        play(game.start(seed, chance=[order, 3]), "number 1", "number 4", "number 5", "draw")
        for seed, order in enumerate(orders)
    )


def heist_twins(engine):
    """Two buildings, before anybody has entered."""
    game = playtable.load("heist", engine=engine)
    seen = {}
    for seed in range(2_000):
        state = game.start(seed)
        if (twin := seen.setdefault(json.dumps(state.view()), state)) is not state:
            return twin, state
    raise AssertionError("Every opening looks different.")


TWINS = [hearts_twins, bid_twins, asked_twins, market_twins] + [heist_twins] * ("heist" in BUNDLED)


@pytest.mark.parametrize("twins", TWINS)
def test_row_1_and_2_games_that_differ_only_in_secrets_send_the_same_bytes(twins, engine):
    first, second = twins(engine)
    assert (places(first.rules), first.history) != (places(second.rules), second.history)
    assert sent(first, 0) == sent(second, 0)
    assert sent(first, None) == sent(second, None)
    assert sent(playtable.replay(first.record(), first.game), 0) == sent(second, 0)


def test_row_1_different_passes_look_the_same_to_the_other_seats(engine):
    first, second = hearts_twins(engine)
    for state in (first, second):
        for seat in (1, 0, 3, 1):
            state.apply(state.legal_actions(seat)[0], seat)
    assert first.log(1) != second.log(1)
    assert all(sent(first, seat) == sent(second, seat) for seat in (0, 2, None))


def test_row_3_others_learn_that_a_secret_choice_was_made_and_never_which(engine):
    hearts = hearts_twins(engine)[0]
    hearts.apply(hearts.legal_actions(1)[0], 1)
    asked = play(playtable.load(AskedBids, engine=engine).start(1), "auction", "number 1", "number 2")
    for state in (hearts, bid_twins(engine)[0], asked):
        step, (_, action) = len(state.history), state.history[-1]
        assert state.log(1)[-1] == {"step": step, "seat": 1, "action": str(action)}
        for other in (0, 2, None):
            assert state.log(other)[-1] == {"step": step, "seat": 1, "action": None}


def test_row_4_nothing_sent_holds_the_seed_or_the_generator(game):
    seed = 7_654_321_987_654_321
    for state in along(game, seed, most=3):
        for seat in (0, None):
            assert str(seed) not in sent(state, seat)
            assert str(state.rules._flow.chance.state) not in sent(state, seat)


def test_row_4_a_default_seed_comes_from_the_system_and_has_53_bits(monkeypatch):
    game = playtable.load(SealedBids, engine="interpreted")
    seeds = [game.start().record()["seed"] for _ in range(100)]
    assert all(15 < sum(seed >> place & 1 for seed in seeds) < 85 for place in range(53))
    monkeypatch.setattr("os.urandom", lambda count: b"\xff" * count)
    assert game.start().record()["seed"] == 2**53 - 1


def test_row_5_and_6_no_undo_follows_a_reveal_or_chance_and_a_rewind_repeats_it(game):
    refused = 0
    for state in along(game, 2, most=6):
        after, seat = state.copy(), state.seat
        action = after.legal_actions()[-1]
        after.apply(action)
        hidden = [(sent(each, seat), each.rules._flow.chance.state) for each in (state, after)]
        if after.can_undo(seat):
            assert hidden[0][1] == hidden[1][1]
            twin = state.resample(seat, 5)
            twin.apply(action, seat)
            assert twin.view(seat) == after.view(seat)
            after.undo(seat)
        else:
            refused += 1
            after.rewind(len(state.history))
        assert after.record() == state.record()
        after.apply(action, seat)
        assert (sent(after, seat), after.rules._flow.chance.state) == hidden[1]
    assert refused


def test_row_17_a_bot_and_its_samples_do_not_depend_on_the_secrets(game):
    spec = "mcts:60" if game.engine == "compiled" else "mcts:2"
    for index, state in enumerate(along(game, 3, most=8 if game.engine == "compiled" else 2)):
        seat = state.seat
        twin = state.resample(seat, index)
        assert places(twin.resample(seat, 9).rules) == places(state.resample(seat, 9).rules)
        assert playtable.bot(spec, seed=1).choose(twin) == playtable.bot(spec, seed=1).choose(state)


@pytest.mark.parametrize("twins", TWINS)
def test_row_17_games_that_differ_only_in_secrets_get_the_same_action(twins, engine):
    first, second = twins(engine)
    for seed in range(3):
        assert places(first.resample(0, seed).rules) == places(second.resample(0, seed).rules)
    spec, seeds = ("mcts:80", 5) if engine == "compiled" else ("mcts:4", 1)
    for seed in range(seeds):
        assert playtable.bot(spec, seed=seed).choose(first, 0) == playtable.bot(spec, seed=seed).choose(
            second, 0
        )


def test_row_18_samples_vary_conserve_the_components_and_keep_what_the_seat_knows(game):
    varied = 0
    for index, state in enumerate(along(game, 4, most=6)):
        seat = index % game.players
        samples = [state.resample(seat, seed) for seed in range(3)]
        for sample in samples:
            assert components(sample) == components(state)
            assert sample.view(seat) == state.view(seat)
        varied += (
            len({repr((places(each.rules), each.rules._flow.decisions.journal[:8])) for each in samples}) > 1
        )
    assert varied


def test_a_sample_of_a_sample_keeps_what_the_second_seat_knows_there(game):
    for index, state in enumerate(along(game, 5, most=6)):
        seat = (index + 1) % game.players
        sample = state.resample(index % game.players, index)
        again = sample.resample(seat, index + 1)
        assert again.view(seat) == sample.view(seat)
        assert notations(again, seat) == notations(sample, seat)


def test_a_sample_plays_on_alike_from_its_record_and_its_pickle_and_under_cpython(game):
    for index, state in enumerate(along(game, 6, most=2, length=15)):
        sample = state.resample(index % game.players, index)
        for _ in range(4):
            if sample.result is None:
                sample.apply(sample.legal_actions()[0])
        record = json.loads(json.dumps(sample.record()))
        for twin in (pickle.loads(pickle.dumps(sample)), playtable.replay(record, game, "interpreted")):
            assert twin.record() == record
            assert twin.legal_actions() == sample.legal_actions()
            assert places(twin.rules) == places(sample.rules)


def test_being_offered_a_reaction_and_refusing_it_betrays_no_hand(engine):
    game = playtable.load(Market, engine=engine)
    holding, lacking = [2, 3, 4, 6, 0, 5, 8, 7, 9, 10, 11, 1], [2, 3, 4, 6, 11, 5, 8, 7, 9, 10, 0, 1]
    first, second = (
        play(game.start(1, chance=[order]), "number 2", "number 4", "number 5", "steal")
        for order in (holding, lacking)
    )
    assert (notations(first), notations(second)) == (["skip", "number 1"], ["skip"])
    assert all(sent(first, seat) == sent(second, seat) for seat in (0, 2, None))
    assert {len(second.resample(0, seed).legal_actions()) for seed in range(20)} == {1, 2}
    assert sent(play(first, "skip"), 2) == sent(play(second, "skip"), 2)
