"""What a playtest reports, and that nothing but its seed decides it."""

import json
import math
import subprocess
import sys
import textwrap
import threading
import tracemalloc

import pytest

import playtable
from playtable.engine import format_fault
from playtable.playtest import Interrupted, playtest
from playtable.rules import Game, move
from playtable.rules.flow.chance import derive_seed
from tests.playtest import games
from tests.playtest.games import Doors, Fragile, HighRoll, Race


def near(estimate, expected):
    """Within twice the interval's reach, about four standard errors."""
    return abs(estimate.value - expected) <= estimate.high - estimate.low


@pytest.mark.parametrize("bots", ["random", "mcts:2"])
def test_each_game_has_its_own_dice(engine, bots):
    report = playtest(playtable.load(HighRoll, engine=engine), 1_500, bots, seed=1, workers=1)
    assert near(report.draw_rate, 1 / 6)
    for seat in report.by_seat:
        assert near(seat.win_rate, 5 / 12)
        assert near(seat.score, 3.5)
        assert seat.score.high - seat.score.value == pytest.approx(
            1.96 * math.sqrt(35 / 12 / 1_500), rel=0.05
        )


@pytest.mark.parametrize(
    ("rules", "options", "bots"),
    [(Race, {}, "random"), (Race, {}, "mcts:3,random"), (HighRoll, {"unit": 0.1}, "random")],
)
def test_a_run_repeats_exactly_on_any_number_of_workers(engine, rules, options, bots):
    game = playtable.load(rules, options=options, engine=engine)
    one, three = (playtest(game, 90, bots, seed=5, workers=count, rotate=True) for count in (1, 3))
    assert one == three
    other = playtest(game, 90, bots, seed=6, workers=1, rotate=True)
    assert (other.by_seat, other.length) != (one.by_seat, one.length)


@pytest.mark.parametrize("bots", ["random", "mcts:3,random"])
@pytest.mark.parametrize("rules", [Race, HighRoll])
def test_both_engines_give_the_same_report(engine, rules, bots):
    reports = [
        playtest(playtable.load(rules, engine=name), 40, bots, seed=2, workers=1)
        for name in (engine, "interpreted")
    ]
    assert reports[0] == reports[1]


def test_bots_choose_differently_from_game_to_game(engine):
    report = playtest(playtable.load("tic-tac-toe", engine=engine), 30, "mcts:2", seed=1, workers=1)
    assert report.shortest < report.longest


def test_a_game_of_a_run_can_be_played_again_by_hand(engine):
    game = playtable.load(Race, engine=engine)
    lengths = []
    for number in range(5):
        seed = derive_seed(9, number)
        bots = [playtable.bot("mcts:4", derive_seed(seed, 1 + seat)) for seat in range(2)]
        state = game.start(seed)
        while state.result is None:
            state.apply(bots[state.seat].choose(state))
        lengths.append(len(state.history))
    report = playtest(game, 5, "mcts:4", seed=9, workers=1)
    assert (report.shortest, report.longest) == (min(lengths), max(lengths))
    assert report.mean_length == sum(lengths) / 5


def test_a_random_run_is_the_games_playouts(engine):
    game = playtable.load(Race, engine=engine)
    batch = game.playouts(300, seed=4)
    report = playtest(game, 300, "random", seed=4, workers=1)
    assert list(report.wins) == (batch.returns == 1).sum(axis=0).tolist()
    assert report.mean_length == batch.lengths.sum() / 300


def test_a_fresh_seed_is_reported_and_repeats_the_run(engine):
    game = playtable.load(Race, engine=engine)
    report = playtest(game, 20, "random", workers=1)
    assert playtest(game, 20, "random", seed=report.seed, workers=1) == report


def test_every_kind_of_ending_is_counted(engine):
    report = playtest(playtable.load(Doors, engine=engine, max_actions=1), 1_000, "random", seed=1, workers=1)
    rates = [report.draw_rate, report.loss_rate, report.cut_off_rate, *(s.win_rate for s in report.by_seat)]
    assert all(near(rate, 1 / 5) for rate in rates)
    assert sum(report.wins) + report.draws + report.losses + report.cut_off == 1_000
    assert report.by_seat[0].score is None


def test_the_interval_of_a_length_never_goes_below_zero():
    game = playtable.load("connect-four", engine="interpreted")
    assert min(playtest(game, 2, "random", seed=seed, workers=1).length.low for seed in range(5)) == 0


def test_different_bots_rotate_unless_told_not_to(engine):
    game = playtable.load(Doors, engine=engine, max_actions=1)
    kept = playtest(game, 40, ["mcts:50", "random"], seed=1, workers=1, rotate=False)
    assert kept.wins == (40, 0)
    assert [(bot.name, bot.wins) for bot in kept.by_bot] == [("mcts:50", 40), ("random", 0)]

    rotated = playtest(game, 40, ["mcts:50", "random"], seed=1, workers=1)
    searcher, guesser = rotated.by_bot
    assert searcher.wins == 20 + rotated.wins[1]
    assert 0 < guesser.wins == rotated.wins[0] - 20 < 20


def test_the_json_has_the_promised_keys(engine):
    data = playtest(
        playtable.load(HighRoll, 3, {"sides": 1}, engine), 7, "random", seed=3, workers=1
    ).as_json()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    expected = {"games": 7, "wins": [0, 0, 0], "draws": 7, "losses": 0, "cut_off": 0, "mean_length": 3}
    expected |= {"format": 1, "seed": 3, "interrupted": False, "options": {"sides": 1, "unit": 1.0}}
    assert {key: data[key] for key in expected} == expected


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("bots", ["random", "mcts:2"])
def test_the_earliest_fault_is_raised_with_the_authors_line(engine, bots, workers):
    game = playtable.load(Fragile, engine=engine)
    with pytest.raises(playtable.RulesFault) as caught:
        playtest(game, 10**9, bots, seed=1, workers=workers)
    assert "self.prizes[self.roll(50)]" in format_fault(caught.value)

    failing = next(n for n in range(1_000) if _fails(game, derive_seed(1, n)))
    assert caught.value.record["seed"] == derive_seed(1, failing)


def _fails(game, seed):
    try:
        game.start(seed).apply("grab")
    except playtable.RulesFault:
        return True
    return False


def test_an_interrupted_run_holds_exactly_its_first_games(engine):
    def progress(finished):
        if finished >= 10:
            raise KeyboardInterrupt

    game = playtable.load(Race, engine=engine)
    with pytest.raises(Interrupted) as caught:
        playtest(game, 10**9, "mcts:2", seed=1, workers=2, progress=progress)
    partial = caught.value.report
    whole = playtest(game, partial.games, "mcts:2", seed=1, workers=1)
    assert partial.interrupted and not whole.interrupted
    assert (partial.by_seat, partial.length) == (whole.by_seat, whole.length)


def test_a_long_compiled_run_does_not_keep_its_games():
    pytest.importorskip("llvmlite")
    game = playtable.load(Doors, engine="compiled", max_actions=1)
    tracemalloc.start()
    try:
        report = playtest(game, 4_000_000, "random", seed=1, workers=2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert near(report.draw_rate, 1 / 5)
    assert peak < 16_000_000  # The games' lengths alone would take twice this.


@pytest.fixture
def another_thread():
    """With one running, workers are started afresh on every platform, and not forked."""
    done = threading.Event()
    thread = threading.Thread(target=done.wait)
    thread.start()
    yield
    done.set()
    thread.join()


@pytest.mark.parametrize("rules", [Race, f"{games.__file__}:Race"], ids=["class", "file"])
def test_freshly_started_workers_find_the_rules(another_thread, rules):
    game = playtable.load(rules, engine="interpreted")
    assert playtest(game, 20, "random", seed=1, workers=2) == playtest(game, 20, "random", seed=1, workers=1)


def test_rules_that_no_other_process_could_import_still_run(another_thread):
    class Local(Game):
        @move
        def end(self) -> None:
            self.finish(winner=1)

    assert playtest(playtable.load(Local, engine="interpreted"), 9, "random", workers=2).wins == (0, 9)


def test_a_worker_that_dies_ends_the_run_with_a_message(tmp_path):
    (tmp_path / "dying.py").write_text(
        textwrap.dedent("""
            import os
            from playtable.rules import Game, move

            class Dying(Game):
                @move
                def die(self) -> None:
                    os._exit(9)
        """)
    )
    arguments = ["playtest", "dying.py", "--workers", "2", "--engine", "interpreted"]
    run = subprocess.run(
        [sys.executable, "-m", "playtable", *arguments],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 1
    assert run.stderr.startswith("A worker process died")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 0}, "`games` must be"),
        ({"workers": 10**6}, "`workers` must be"),
        ({"bots": "random,random,random"}, "3 bots were named"),
        ({"bots": "randon"}, 'Did you mean "random"'),
        ({"bots": 3}, "`bots` must be"),
        ({"seed": "x"}, "`seed` must be"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(playtable.UsageError, match=message):
        playtest(playtable.load(Race, engine="interpreted"), **arguments)


def test_a_fault_comes_back_from_a_process_although_dask_would_pickle_its_cause():
    pytest.importorskip("distributed")

    class Refusal(Exception):
        def __init__(self, who, why):
            super().__init__(f"{who} {why}")

    class Refusing(HighRoll):
        def throw(self) -> None:
            raise Refusal("the die", "is lost")

    with pytest.raises(playtable.RulesFault, match="the die is lost"):
        playtest(playtable.load(Refusing, engine="interpreted"), 10, "random", seed=1, workers=2)
