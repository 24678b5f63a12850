"""Experiments train and match bots in memory, under pushes, and alike on any number of workers."""

import numpy as np
import pytest

import playtable
from playtable.learning import Laboratory, Push
from playtable.learning.encoding import Encoding


@pytest.fixture
def lab(nim):
    with Laboratory(nim) as laboratory:
        yield laboratory


def test_work_gives_the_same_bots_on_any_number_of_workers(nim, lab):
    with Laboratory(nim, workers=3) as other:
        assert (trainee := lab.train(0.1, seed=1)) == other.train(0.1, seed=1)
    assert 0.1 <= trainee.work < 0.13
    assert trainee.members[-1] == trainee.bot != trainee.members[-2]


def test_a_match_rotates_the_seats_and_replays(nim, nim_bot, lab):
    played = lab.play(nim_bot.read_bytes(), None, 20, seed=1)
    assert played.seats.tolist() == [0, 1] * 10
    assert (played.verdicts[::2, 0] == 1).all()
    for seed, history, returns in zip(played.seeds.tolist(), played.histories, played.returns, strict=True):
        state = nim.start(seed)
        for _, number in history.tolist():
            state.apply(next(action for action in state.legal_actions() if action.number == number))
        assert list(state.result.returns) == returns.tolist()


def test_a_match_bars_each_side_from_its_own_keys(lab):
    played = lab.play(None, None, 40, 1, Push(barred=("take count=2",)), rival_barred=("take count=3",))
    steps = {
        (seat == own, lab.keys_of(number)[-1])
        for own, history in zip(played.seats, played.histories, strict=True)
        for seat, number in history.tolist()
    }
    assert steps == {
        (True, "take count=1"),
        (True, "take count=3"),
        (False, "take count=1"),
        (False, "take count=2"),
    }


def test_a_pushed_seat_shuns_and_favours_in_every_game(nim, untrained):
    seen = []

    def watching(shards):
        results = [shard.run(Encoding.of(nim), bool) for shard in shards]
        seen.extend(history for result in results for history in result.histories())
        return results

    with Laboratory(nim, runner=watching) as lab:
        push = Push(0, barred=("take count=2",), favoured="take count=3")
        assert lab.train(9, 1, start=untrained.read_bytes(), pushes=[push], most_games=200).games == 200
    assert {game[0, 1] for game in seen} == {2}
    assert {tuple(step) for step in np.concatenate(seen)} == {(0, 0), (0, 2), (1, 0), (1, 1), (1, 2)}


def test_an_unknown_key_is_refused(lab):
    with pytest.raises(playtable.UsageError, match="Did you mean"):
        lab.play(None, None, 2, 1, Push(0, ("take count=4",)))
