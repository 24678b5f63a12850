"""A sample of an arranged game guesses its `_` attributes and shuffled lists too."""

import itertools

import playtable
from tests.engine.playing import play
from tests.engine.sampling import games
from tests.engine.sampling.test_samples import drawn, seen
from tests.rules.secrets.test_sampling import assert_follows


def arranged(rules, engine="interpreted", options=None, **values):
    game = playtable.load(rules, options=options, engine=engine)
    return game.start(seed=1, arrange=lambda rules: vars(rules).update(values))


def test_a_stacked_deck_is_dealt_afresh(engine):
    state = play(arranged(games.Burn, engine, _deck=[1, 2, 3, 4]), "turn-over")
    assert_follows(drawn(state, 0, lambda rules: tuple(rules._deck), 40), itertools.permutations([1, 2, 3]))
    sample = state.resample(0, 1)
    assert seen(sample, 0) == seen(state, 0)
    assert len(play(sample, "turn-over").rules._deck) == 2


def test_a_code_that_was_set_by_hand_gives_the_same_samples_as_any_other():
    first, second = (arranged(games.Mastermind, _code=code) for code in ([0, 0, 0], [2, 1, 2]))
    codes = drawn(first, 0, lambda rules: tuple(rules._code), 10)
    assert codes == drawn(second, 0, lambda rules: tuple(rules._code), 10) and len(set(codes)) > 4


def test_no_bot_reads_what_was_arranged():
    class Reader:
        def choose(self, state, seat):
            return f"call {state.rules._dice[0]}"

    for bot in ("mcts:20", Reader):
        states = [arranged(games.Cups, _dice=[face, face]) for face in range(1, 5)]
        assert len({playtable.bot(bot, seed=3).choose(state) for state in states}) == 1
