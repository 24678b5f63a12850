"""A comparison measures what changed on paired seeds, and seldom claims a change that is not there."""

import json

import numpy as np
import pytest

import playtable
from playtable.playtest import Interrupted, compare, playtest
from playtable.playtest.comparing.pairs import Paired
from playtable.playtest.statistics.estimates import z_for
from tests.engine.shop import edit, write_shop
from tests.playtest.games import HighRoll, Race


def load(rules, players=None, **options):
    return playtable.load(rules, players, options, "interpreted")


def by_label(comparison):
    return {change.label: change for change in comparison.changes}


def test_each_difference_holds_the_one_worked_out_by_hand():
    changes = by_label(compare(load(HighRoll), load(HighRoll, sides=2), 500, "random", seed=1, workers=1))
    # A tie has the chance 1/n, the seats share the rest, and a die's mean is (n + 1) / 2.
    for label, exact in {
        "Draws": 1 / 2 - 1 / 6,
        "Seat 0 wins": 1 / 4 - 5 / 12,
        "Score of seat 1": -2,
    }.items():
        assert changes[label].is_clear
        assert changes[label].difference.low < exact < changes[label].difference.high
    assert not changes["Length in actions"].is_clear


@pytest.mark.parametrize("bots", ["random", "mcts:2,random"])
def test_each_version_plays_its_own_playtests_games_on_any_number_of_workers(bots):
    games = [load(HighRoll), load(HighRoll, sides=3, unit=0.1)]
    one, two = (compare(*games, 60, bots, seed=3, rotate=True, workers=count) for count in (1, 2))
    assert one == two
    reports = [playtest(game, 60, bots, seed=3, rotate=True, workers=1) for game in games]
    figures = {f"{bot.name} wins": "by_bot" for bot in reports[0].by_bot[1:]} | {"Seat 1 wins": "by_seat"}
    for label, group in figures.items():
        change = by_label(one)[label]
        assert [change.before, change.after] == [getattr(report, group)[1].win_rate for report in reports]


def test_pairing_finds_a_change_that_is_far_smaller_than_the_luck():
    comparison = compare(load(HighRoll), load(HighRoll, unit=1.01), 50, "random", seed=1, workers=1)
    score = by_label(comparison)["Score of seat 0"]
    assert score.is_clear and score.before.low < score.after.value < score.before.high
    assert by_label(comparison)["Seat 0 wins"].difference.value == 0


def test_a_game_beside_itself_shows_no_change():
    comparison = compare(load(Race), load(Race), 20, "random", seed=1, workers=1)
    assert (comparison.edits, {change.difference.value for change in comparison.changes}) == ((), {0})
    assert "No clear change" in repr(comparison)


@pytest.mark.parametrize(("pairs", "parting"), [(12, 0.9), (100, 0.5), (1_000, 0.01)])
def test_twenty_unchanged_shares_seldom_give_a_false_alarm(pairs, parting):
    chance, z = np.random.default_rng(1), z_for(0.05, 20)
    alarms = 0
    for ups, downs, same in chance.multinomial(pairs, [parting / 2, parting / 2, 1 - parting], 2_000):
        if abs(ups - downs) > 2:  # Nearer ones are far inside any interval, and would only take time.
            before = np.repeat([0, 1, 0], [ups, downs, same])
            difference = Paired.of(before, np.repeat([1, 0, 0], [ups, downs, same])).difference(z, 1)
            alarms += difference.low > 0 or difference.high < 0
    assert alarms <= 2 * 2_000 * 0.05 / 20


def test_edits_to_files_and_cards_are_named_and_cards_are_matched_by_name(tmp_path):
    old, new = write_shop(tmp_path / "old"), write_shop(tmp_path / "new")
    edit(new.with_name("wares.csv"), "Salt,2,\n", "<b>Tea</b>,1,\nRice,1,\nSalt,3,\n")
    edit(new.with_name("shop_parts.py"), "TAX = 1", "TAX = 2")
    comparison = compare(load(old), load(new), 300, "random", seed=1, workers=1)
    assert [(each.name, each.kind) for each in comparison.edits] == [
        ("shop_parts.py", "file"),
        ("wares.salt.points", "value"),
        ("wares.<b>tea</b>", "added"),
        ("wares.rice", "added"),
    ]
    salt, tea = (by_label(comparison)[f"buy {name}"].difference for name in ("salt", "<b>tea</b>"))
    assert salt.low < 1 / 4 - 1 / 2 < salt.high and tea.low < 1 / 4 < tea.high
    page = comparison.as_html()
    assert "buy &lt;b&gt;tea" in page and "<b>tea" not in page and str(tmp_path) not in page
    assert json.loads(json.dumps(comparison.as_json(), allow_nan=False))["kind"] == "compare"


def test_an_interrupted_comparison_resumes(tmp_path):
    def stop(finished, games):
        if finished:
            raise KeyboardInterrupt

    games, file = (load(HighRoll), load(HighRoll, sides=3)), tmp_path / "run.json"
    with pytest.raises(Interrupted) as caught:
        compare(*games, 40, "random", seed=1, workers=1, progress=stop, checkpoint=file)
    assert 0 < caught.value.report.games < 40
    with pytest.raises(playtable.UsageError, match="second version's option `sides` changed, from 3 to 4"):
        compare(games[0], load(HighRoll, sides=4), 40, "random", checkpoint=file)
    assert compare(*games, 40, "random", workers=1, checkpoint=file) == compare(
        *games, 40, "random", seed=1, workers=1
    )


def test_versions_for_different_numbers_of_players_are_refused():
    with pytest.raises(playtable.UsageError, match="2 seats and the other 3"):
        compare(load(HighRoll), load(HighRoll, 3))
