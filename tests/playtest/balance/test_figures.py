"""A report's figures, held against games played by hand and games whose course is known."""

import collections
import json
import pickle
import statistics
from pathlib import Path

import pytest

import playtable
from playtable.engine import format_fault
from playtable.playtest import Interrupted, balance_report, playtest
from playtable.playtest.balance.costs import Costs
from playtable.playtest.balance.histograms import distribution_of
from playtable.playtest.balance.planning import default_games, plan_measurements
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.tally import Tally
from playtable.rules import Seat, counter, running_score
from playtable.rules.flow.chance import derive_seed
from tests.playtest.balance import games
from tests.playtest.balance.games import Bazaar, Relay

SAMPLES = Path(__file__).parents[2] / "bagel" / "samples"


@pytest.fixture
def bazaar():
    pytest.importorskip("llvmlite")
    return playtable.load(Bazaar, engine="compiled")


def series_of(game, bots):
    lineup = lineup_for(game, bots, rotate=False)
    return Series(game, lineup, 3, plan_measurements(Costs(game), lineup))


def test_choices_and_scores_match_a_count_made_through_the_public_interface(bazaar):
    offered, taken, takers, winners = (collections.Counter() for _ in range(4))
    margins = []
    for number in range(70):
        seed = derive_seed(3, number)
        bots = [playtable.bot("mcts:32", derive_seed(seed, 1 + seat)) for seat in range(2)]
        state, held = bazaar.start(seed), set()
        while state.result is None:
            offered.update(str(action).split()[1] for action in state.legal_actions())
            action = bots[state.seat].choose(state)
            taken[str(action).split()[1]] += 1
            held.add((state.seat, str(action).split()[1]))
            state.apply(action)
        takers.update(card for _, card in held)
        winners.update(card for seat, card in held if seat in state.result.winners)
        margins += [max(state.result.scores) - min(state.result.scores)] * len(state.result.winners)

    report = balance_report(bazaar, 70, "mcts:32", seed=3, workers=1)
    cards = {choice.name: choice for choice in report.choices if choice.kind == "card"}
    assert set(cards) == set(offered)
    for name, card in cards.items():
        assert (card.offered, card.taken, card.takers) == (offered[name], taken[name], takers[name])
        assert card.taker_win_rate.value == winners[name] / takers[name]
        assert card.chance_rate == pytest.approx(1 / 3, abs=1e-5)
    assert report.margins.mean.value == pytest.approx(statistics.mean(margins))
    assert report.margins.median.value == statistics.median(margins)
    assert report.choices_per_decision.mean.value == 3


@pytest.mark.parametrize("bots", ["random", "mcts:32"])
def test_measuring_changes_no_game(bazaar, bots):
    plain = playtest(bazaar, 30, bots, seed=2, workers=1).as_json()
    full = balance_report(bazaar, 30, bots, seed=2, workers=1)
    assert {key: full.as_json()[key] for key in plain} == plain
    assert full.margins.games == sum(plain["wins"])
    assert full.first_player_win_rate.value <= sum(plain["wins"]) / 30


@pytest.mark.parametrize("bots", ["random", "mcts:32"])
def test_the_sums_do_not_depend_on_how_games_are_shared_out(bazaar, bots):
    series = series_of(bazaar, bots)
    parts = [series.play(first, count, bool) for first, count in [(70, 30), (0, 1), (8, 62), (1, 7)]]
    saved = [Tally.from_json(json.loads(json.dumps(part.as_json()))) for part in parts]
    assert sum(saved, Tally.empty(series.lineup)) == pickle.loads(pickle.dumps(series)).play(0, 100, bool)


def test_a_report_is_the_same_on_two_workers_and_in_either_engine(bazaar):
    one = balance_report(bazaar, 4, "mcts:32", seed=1, workers=1)
    assert balance_report(bazaar, 4, "mcts:32", seed=1, workers=2) == one
    interpreted = playtable.load(Bazaar, engine="interpreted")
    assert balance_report(interpreted, 4, "mcts:32", seed=1, workers=2) == one


def test_the_sums_do_not_grow_with_the_games(bazaar):
    series = series_of(bazaar, "mcts:32")
    few, many = (len(pickle.dumps(series.play(0, count, bool))) for count in (80, 800))
    assert many < 1.3 * few


def test_an_interrupted_report_is_that_of_its_first_games(bazaar):
    def progress(finished, total):
        if finished >= 5:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        balance_report(bazaar, 10**9, "mcts:32", seed=1, workers=1, progress=progress)
    partial = caught.value.report
    whole = balance_report(bazaar, partial.games, "mcts:32", seed=1, workers=1)
    assert (partial.choices, partial.ladder, partial.leads) == (whole.choices, whole.ladder, whole.leads)


def test_a_report_of_no_games_can_still_be_written(bazaar):
    def progress(finished, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        balance_report(bazaar, 10, "mcts:32", seed=1, workers=1, progress=progress)
    assert "stopped short" in caught.value.report.as_html()


def test_slower_bots_get_fewer_games_by_default(bazaar):
    def amount(bots):
        lineup, costs = lineup_for(bazaar, bots, rotate=False), Costs(bazaar)
        return default_games(costs, lineup, plan_measurements(costs, lineup))

    assert amount("mcts:200") > amount("mcts:20000") == amount("mcts:20000") > amount("mcts:5s") >= 10


def test_leads_follow_the_running_score(relay):
    leads = relay.leads
    assert (leads.method, leads.changes.mean.value, leads.comeback_rate.value) == ("running score", 1, 1)
    assert [stage.leader_wins.value for stage in leads.stages] == [0] * 7 + [1] * 2
    assert [score.value for score in leads.stages[-1].scores] == [3, 10]


def test_without_a_score_playouts_find_the_leader():
    pytest.importorskip("llvmlite")
    game = playtable.load(Bazaar, options={"head_start": 30}, engine="compiled")
    leads = balance_report(game, 10, "mcts:32", seed=1, workers=1).leads
    assert (leads.method, leads.changes.mean.value) == ("playouts", 0)
    assert all(stage.led.value == stage.leader_wins.value == 1 for stage in leads.stages)


def test_counters_are_read_at_the_end(relay):
    laps, gold, tin = relay.counters
    assert (laps.name, laps.about, laps.mean.value) == ("laps", "How far they ran.", 10)
    assert (gold.subject, gold.winners_mean.value, gold.losers_mean.value) == ("gold", 1, 0)
    assert (gold.leader_win_rate.value, tin.leader_win_rate, tin.mean.value) == (1, None, 2)


def test_an_action_counts_for_its_cell_and_the_tile_on_it(relay):
    taken = {choice.name: choice.taken for choice in relay.choices}
    assert (taken["mud"], taken["grass"]) == (taken["a1"], taken["b1"])
    assert 0 < taken["mud"] == 40 - taken["grass"] < 40
    assert taken["run"] == 0  # It was always forced.
    assert [cell.count for cell in relay.occupancy[0].cells] == [taken["a1"], taken["b1"]]


def test_an_ending_has_its_cause_its_line_and_its_details(relay):
    (ending,) = relay.endings
    file, line = ending.where.split(":")
    assert (ending.outcome, ending.cause, ending.count, file) == ("win", "tired", 40, "games.py")
    assert '"tired"' in Path(games.__file__).read_text().splitlines()[int(line) - 1]
    assert {value.name for value in relay.ending_details[0].values} == {"mud", "grass"}


def test_sample_games_replay(bazaar):
    report = balance_report(bazaar, 40, "mcts:32", seed=1, workers=1)
    samples = {each.name: playtable.replay(each.record, bazaar).result for each in report.sample_games}
    assert {"typical", "widest"} <= set(samples)
    widest = max(samples["widest"].scores) - min(samples["widest"].scores)
    assert str(widest) in report.margins.bins[-1].name.split()


def test_a_json_game_has_cells_and_cards_with_no_help():
    morris, cards = (
        balance_report(
            playtable.load(SAMPLES / name, engine="interpreted", max_actions=20),
            3,
            "random",
            seed=1,
            minutes=0.001,
        )
        for name in ("three-mens-morris.json", "high-card.json")
    )
    squares = {column + row for column in "abc" for row in "123"}
    assert {choice.name for choice in morris.choices if choice.kind == "cell"} == squares
    assert {cell.name for cell in morris.occupancy[0].cells} == squares
    names = [choice.name for choice in cards.choices if choice.kind == "card"]
    assert names and not any("@" in name or "#" in name for name in names)
    assert 'class="heat"' in morris.as_html()


class Wordy(Relay):
    @counter
    def mood(self) -> str:
        return "fine"


class Broken(Relay):
    def so_far(self, seat: Seat) -> int:
        return self.points[seat + 5]


class Gambler(Relay):
    @counter
    def luck(self) -> int:
        return self.roll(6)


@pytest.mark.parametrize(
    ("rules", "words"), [(Wordy, "`mood` gave str"), (Broken, "seat + 5"), (Gambler, "may only look")]
)
def test_a_mistake_in_a_hook_is_shown_at_the_authors_line(rules, words):
    with pytest.raises(playtable.RulesFault) as caught:
        balance_report(playtable.load(rules, engine="interpreted"), 1, "random", workers=1)
    assert words in format_fault(caught.value) and __file__ in format_fault(caught.value)


def test_a_hook_with_the_wrong_parameters_is_refused():
    with pytest.raises(playtable.RulesError, match="must take `self` and a seat"):
        running_score(lambda self: 0)


def test_a_histogram_has_round_bins_and_the_medians_interval():
    """Of 100 ordered values, the 40th and the 61st bound the median, by the binomial distribution."""
    spread = distribution_of({str(value): (1,) for value in range(1, 101)}, None)
    assert (spread.median.value, spread.median.low, spread.median.high) == (50.5, 40, 61)
    assert [(each.name, each.count) for each in spread.bins[:2]] == [("0 to 9", 9), ("10 to 19", 10)]
