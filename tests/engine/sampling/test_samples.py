"""A sample agrees with all that its seat has seen, follows the posterior, and holds nothing more."""

import itertools
import json
import pickle
import random
from collections import Counter

import pytest

import playtable
from tests.engine.playing import play
from tests.engine.sampling import games
from tests.rules.secrets.test_sampling import assert_follows
from tests.shared import SHARED, needs_shared


def start(rules, *actions, chance=None, engine="interpreted", seed=1, **options):
    return play(playtable.load(rules, options=options, engine=engine).start(seed, chance=chance), *actions)


def drawn(state, seat, look, count):
    return [look(state.resample(seat, seed).rules) for seed in range(count)]


def seen(state, seat):
    return state.view(seat), state.log(seat), state.legal_actions(seat), state.seats


def test_a_private_list_follows_what_the_log_said_of_it(engine):
    state = start(games.Burn, "turn-over", "burn", chance=[[0, 1, 2, 3, 4]], engine=engine)
    orders = [each for each in itertools.permutations(range(1, 6)) if each[4] == 5 and each[3] % 2 == 0]
    assert_follows(drawn(state, 0, lambda rules: (*rules._deck, *rules._burnt), 100), [o[:4] for o in orders])


def test_hidden_dice_are_any_that_have_the_sum_which_was_told():
    state = start(games.Cups, chance=[2, 3])
    assert_follows(drawn(state, 0, lambda rules: tuple(rules._dice), 60), [(1, 4), (2, 3), (3, 2), (4, 1)])


def test_a_code_is_any_that_would_have_had_the_same_marks():
    state = start(games.Mastermind, "guess 5", chance=[2, 3, 1])
    codes = [
        code for code in itertools.product(range(3), repeat=3) if games.marks([0, 1, 2], list(code)) == (0, 3)
    ]
    assert codes == [(1, 2, 0), (2, 0, 1)]
    assert_follows(drawn(state, 0, lambda rules: tuple(rules._code), 30), codes)


def test_a_suit_that_was_not_followed_is_in_no_sample_of_that_hand(engine):
    state = start(games.Tricks, "play 0", "play 2", chance=[[0, 1, 4, 2, 5, 7, 3, 6, 8]], engine=engine)
    hands = drawn(state, 0, lambda rules: tuple(rules.hands[1]), 45)
    assert_follows(hands, itertools.combinations([5, 7, 8], 2))


def travelled(chance, robbers, engine="interpreted"):
    state = start(games.Traitor, chance=[chance], engine=engine)
    for seat in range(4):
        state.apply("travel yes" if seat in robbers else "travel no", seat)
    return state


def traitors(rules):
    return tuple(seat for seat in range(4) if rules.roles[seat].value == "traitor")


def test_secrets_set_from_a_shuffled_list_stay_a_permutation():
    state = start(games.Traitor, chance=[[2, 0, 1, 3]])
    assert_follows(drawn(state, 0, traitors, 30), [(1, 2), (1, 3), (2, 3)])


def test_a_count_in_the_log_proves_who_the_traitors_are(engine):
    assert set(drawn(travelled([2, 0, 1, 3], (1, 2), engine), 0, traitors, 8)) == {(1, 2)}
    assert set(drawn(travelled([2, 0, 1, 3], (1,), engine), 0, traitors, 20)) == {(1, 2), (1, 3), (2, 3)}


def test_in_a_sample_the_spies_know_each_other_and_nobody_else_does():
    state = start(games.Spies, chance=[[2, 0, 1, 3]])
    teams = set()
    for rules in drawn(state, 0, lambda rules: rules, 12):
        spies = [seat for seat in range(4) if rules.roles[seat].card == "spy"]
        assert [
            seat for seat in range(4) if sum(slot.is_known(0, seat) for slot in rules.roles) == 2
        ] == spies
        teams.add(tuple(spies))
    assert len(teams) == 3


def test_a_secret_choice_in_a_private_attribute_is_any_that_fits():
    state = start(games.Hide, "hide 3", "search 2")
    assert_follows(drawn(state, 1, lambda rules: rules._room, 24), [1, 3])
    assert {str(state.resample(1, seed).history[0][1]) for seed in range(10)} == {"hide 1", "hide 3"}


@pytest.mark.parametrize(("action", "place", "others_know"), [("peek", 0, False), ("announce", 1, True)])
def test_a_card_that_a_prompt_or_the_log_names_is_known_to_its_readers(engine, action, place, others_know):
    state = start(games.Peek, action, chance=[[4, 2, 0, 1, 3, 5]], engine=engine)
    card = state.rules.deck[place]
    assert set(drawn(state, 0, lambda rules: rules.deck[place], 6)) == {card}
    assert (set(drawn(state, 1, lambda rules: rules.deck[place], 6)) == {card}) == others_know


def test_a_pick_that_is_kept_in_a_variable_during_a_question_is_guessed():
    state = start(games.Fist, "hide", chance=[1])
    winners = {play(state.resample(1, seed), "number 1").result.winners for seed in range(12)}
    assert winners == {(0,), (1,)}


def test_cards_dealt_from_a_shuffled_list_are_guessed(engine):
    state = start(games.ListDeal, engine=engine)
    hands = drawn(state, 0, lambda rules: (tuple(rules.hands[0]), tuple(rules.hands[1])), 4)
    assert {own for own, _ in hands} == {tuple(state.rules.hands[0])} and len(set(hands)) == 4


TWINS = {
    "list": (
        games.Burn,
        0,
        ([[0, 1, 2, 3, 4]], "turn-over", "burn"),
        ([[3, 2, 0, 1, 4]], "turn-over", "burn"),
    ),
    "dice": (games.Cups, 0, ([2, 3],), ([4, 1],)),
    "spies": (games.Spies, 0, ([[2, 0, 1, 3]],), ([[3, 2, 1, 0]],)),
    "choice": (games.Hide, 1, ([], "hide 3", "search 2"), ([], "hide 1", "search 2")),
    "cards": (
        games.Tricks,
        0,
        ([[0, 1, 4, 2, 5, 7, 3, 6, 8]], "play 0"),
        ([[4, 0, 1, 8, 6, 3, 2, 5, 7]], "play 0"),
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_games_that_look_alike_give_the_same_sample_with_the_same_record(name):
    rules, seat, *twins = TWINS[name]
    first, second = (start(rules, *made, chance=chance, seed=at) for at, (chance, *made) in enumerate(twins))
    assert seen(first, seat) == seen(second, seat)
    for seed in range(3):
        sample = first.resample(seat, seed)
        assert seen(sample, seat) == seen(first, seat)
        assert sample.record() == second.resample(seat, seed).record()
    assert seen(playtable.replay(json.loads(json.dumps(sample.record())), first.game), 0) == seen(sample, 0)


def test_both_engines_draw_the_same_samples():
    states = [travelled([2, 0, 1, 3], (1,), engine) for engine in ("interpreted", "compiled")]
    for seed in range(3):
        assert states[0].resample(0, seed).record() == states[1].resample(0, seed).record()


def test_a_sample_does_not_depend_on_which_earlier_states_were_sampled():
    first, second = (start(games.Burn, size=8) for _ in range(2))
    for action in ("burn", "turn-over", "burn", "turn-over"):
        first.resample(0, 1)
        first.apply(action)
        second.apply(action)
    assert first.resample(0, 1).record() == second.resample(0, 1).record()


@pytest.mark.parametrize("rules", [games.Table, games.Dice])
def test_a_redealt_sample_keeps_the_seed_out_of_its_record_and_goes_back_to_no_truth(rules):
    state = start(rules, "draw", "draw", seed=987654321)
    sample = state.resample(0, 5)
    assert "987654321" not in json.dumps(sample.record())
    twin = pickle.loads(pickle.dumps(sample))
    assert seen(play(twin, "draw"), 0) == seen(play(sample.copy(), "draw"), 0)
    futures = set()
    for seed in range(8):
        earlier = state.resample(0, seed)
        earlier.rewind(1)
        futures.add(json.dumps(play(earlier, "draw", "draw").view(0)))
    assert len(futures) > 3


def test_a_game_that_needs_no_history_never_builds_the_replayer():
    state = start(games.Table, "draw", "draw", size=9)
    playtable.bot("mcts:5", seed=1).choose(state.resample(0, 1))
    assert not state.game._build.sampler._runtimes


def test_where_no_history_fits_the_nearest_is_used_and_never_the_truth(monkeypatch):
    monkeypatch.setattr("playtable.engine.sampling.beliefs._REPAIR_EFFORT", 200)
    first, second = start(games.Safe, seed=1), start(games.Safe, seed=1)
    assert first.resample(0, 1).rules._code == second.resample(0, 1).rules._code != first.rules._code
    bot = playtable.bot("mcts:10", seed=1)
    assert bot.choose(first) in first.legal_actions()
    assert bot.unfitted_samples == bot.samples > 0


def test_search_and_a_users_bot_cannot_read_a_private_attribute():
    class Reader:
        def choose(self, state, seat):
            return f"search {state.rules._room}"

    for bot in ("mcts:20", Reader):
        choices = [playtable.bot(bot, seed=3).choose(start(games.Hide, f"hide {room}")) for room in range(6)]
        assert len(set(choices)) == 1


def test_search_finds_what_has_been_proved(engine):
    state = start(games.Hide, "hide 1", "search 0", engine=engine)
    bot = playtable.bot("mcts:40", seed=1)
    assert str(bot.choose(state)) == "search 1"
    assert bot.samples > bot.unfitted_samples == 0


def random_game(path, seed, steps):
    state, dice = playtable.load(str(SHARED / "prototypes" / path)).start(seed), random.Random(seed)
    for _ in range(steps):
        seat = dice.choice(state.seats)
        state.apply(dice.choice(state.legal_actions(seat)), seat)
    return state


@needs_shared
def test_no_sample_of_a_deck_builder_changes_what_a_player_owns():
    state = random_game("guilds.py", 1, 90)

    def owned(rules):
        return [Counter(player.all_cards()) for player in rules.guilds]

    samples = drawn(state, 0, lambda rules: rules, 4)
    assert all(owned(rules) == owned(state.rules) for rules in samples)
    assert len({tuple(rules.guilds[1].hand) for rules in samples}) > 1
