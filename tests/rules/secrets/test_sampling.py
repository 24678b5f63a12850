"""Samples are the deals that a seat thinks possible, each as often as counting says."""

import itertools
from collections import Counter

import playtable
from playtable.rules.flow.chance import Generator
from tests.engine.playing import play
from tests.engine.secret_games import AskedBids, Bench, Market


def bench(cards=range(6)):
    """The rules object, with the deck in the pack's order though nobody knows it."""
    game = playtable.load(Bench, options={"cards": tuple(cards)}, engine="interpreted")
    return game.start(1, chance=[list(range(len(cards)))]).rules


def samples(rules, seat, look, count=1_500):
    dice = Generator(1)
    for _ in range(count):
        rules._flow.secrets.redraw(seat, dice)
        yield look()


def assert_follows(drawn, worlds):
    """Pearson's test against equally likely worlds, about five deviations wide."""
    drawn, worlds = Counter(drawn), Counter(worlds)
    assert set(drawn) == set(worlds)
    expected = {world: drawn.total() * ways / worlds.total() for world, ways in worlds.items()}
    statistic = sum((drawn[world] - mean) ** 2 / mean for world, mean in expected.items())
    assert statistic < len(worlds) + 5 * (2 * len(worlds)) ** 0.5 + 3


def held(rules):
    return tuple(tuple(hand) for hand in rules.hands[1:])


def split(order):
    return tuple(tuple(sorted(order[start : start + 2])) for start in (0, 2, 4))


def test_copies_make_a_kind_likelier():
    rules = bench([0, 0, 0, 1, 2])
    drawn = samples(rules, 0, lambda: (rules.deck[0], rules.deck[1]))
    assert_follows(drawn, itertools.permutations([0, 0, 0, 1, 2], 2))


def test_hands_with_different_voids_are_dealt_evenly():
    rules = bench()
    voids = [(4, 5), (0, 1), (2, 3)]
    for hand, void in zip(rules.hands[1:], voids, strict=True):
        rules.deck.deal(hand, 2)
        hand.rule_out(void.__contains__)
    deals = map(split, itertools.permutations(range(6)))
    fitting = [deal for deal in deals if not any(set(a) & set(b) for a, b in zip(deal, voids, strict=True))]
    assert_follows(samples(rules, 0, lambda: held(rules)), fitting)


def test_nested_voids_are_dealt_evenly():
    rules = bench()
    for hand in rules.hands[1:]:
        rules.deck.deal(hand, 2)
    rules.hands[1].rule_out(lambda card: card > 2)
    rules.hands[2].rule_out(lambda card: card > 4)
    deals = map(split, itertools.permutations(range(6)))
    fitting = [deal for deal in deals if max(deal[0]) <= 2 and max(deal[1]) <= 4]
    assert_follows(samples(rules, 0, lambda: held(rules)), fitting)


def test_a_card_that_was_seen_and_shuffled_away_stays_in_its_pile():
    rules = bench(range(5))
    rules.deck.deal(rules.other, 3)
    rules.other.show(1, to=0)
    rules.other.shuffle()
    worlds = list(itertools.permutations(range(5), 3))
    assert_follows(samples(rules, 0, lambda: tuple(rules.other)), [each for each in worlds if 1 in each])
    assert_follows(samples(rules, 2, lambda: tuple(rules.other)), worlds)


def test_a_card_shuffled_in_openly_and_what_is_told_of_a_place_hold_together():
    rules = bench(range(5))
    rules.other.add(rules.deck.draw())
    rules.deck.deal(rules.other, 2)
    rules.other.shuffle()
    place = list(rules.other).index(1)
    assert rules.other.tell(place, lambda card: card in (1, 3))
    worlds = [each for each in itertools.permutations(range(5), 3) if 0 in each and each[place] in (1, 3)]
    assert_follows(samples(rules, 0, lambda: tuple(rules.other)), worlds)


def test_one_card_from_each_of_two_groups_stays_one_from_each():
    rules = bench()
    rules.deck.give_all()
    for group in ((0, 1, 2), (3, 4, 5)):
        rules.deck.add_all(group)
        rules.deck.shuffle()
        rules.deck.deal(rules.other)
        rules.deck.give_all(rules.hands[3])
    rules.other.shuffle()
    worlds = [each for each in itertools.permutations(range(6), 2) if min(each) < 3 <= max(each)]
    assert_follows(samples(rules, 0, lambda: tuple(rules.other)), worlds)


def test_a_secret_is_any_value_that_fits_what_was_told_except_to_its_owner():
    rules = bench()
    rules.code.set(3, among=[0, 2, 3])
    assert rules.code.tell(lambda value: value > 0)
    assert set(samples(rules, 1, lambda: rules.code.value, 20)) == {3}
    assert_follows(samples(rules, 0, lambda: rules.code.value, 300), [2, 3])


def test_bids_in_a_variable_are_any_that_lose_to_the_winner(engine):
    game = playtable.load(AskedBids, options={"highest": 2}, engine=engine)
    state = play(game.start(1), "auction", "number 0", "number 2", "number 1")

    def bids(sample):
        return tuple(entry["action"] for seat in (0, 2) for entry in sample.log(seat)[1 + seat : 2 + seat])

    worlds = [(f"number {first}", f"number {last}") for first in (0, 1) for last in (0, 1, 2)]
    assert_follows((bids(state.resample(1, seed)) for seed in range(120)), worlds)


def test_a_bid_that_the_price_gives_away_is_kept_while_the_others_are_guessed():
    game = playtable.load(AskedBids, options={"highest": 39}, engine="interpreted")
    state = play(game.start(1), "auction", "number 3", "number 1", "number 0")
    drawn = [state.resample(2, seed) for seed in range(8)]
    assert all(sample.view(2) == state.view(2) for sample in drawn)
    assert len({sample.log(1)[2]["action"] for sample in drawn}) > 1


def test_two_cards_drawn_after_a_reshuffle_are_kept_for_the_drawer_and_guessed_for_others(engine):
    state = playtable.load(Market, engine=engine).start(1, chance=[[0, 2, 4, 6, 1, 3, 8, 5, 7, 9, 10, 11]])
    play(state, "number 1", "number 4", "number 5", "draw", "number 6", "no", "draw")
    drawn = list(state.rules.drawn[1])
    rest = Counter([1, 4, 5, 7, 8])
    assert Counter(drawn) + Counter(state.rules.deck) == rest
    assert all(list(state.resample(1, seed).rules.drawn[1]) == drawn for seed in range(10))
    others = [state.resample(2, seed).rules for seed in range(30)]
    assert all(Counter([*rules.drawn[1], *rules.deck]) >= Counter([1, 4, 5, 7]) for rules in others)
    assert len({tuple(rules.drawn[1]) for rules in others}) > 5


def test_a_peeked_card_in_a_variable_is_kept_for_the_peeker_and_guessed_for_others(engine):
    state = playtable.load(Market, engine=engine).start(1, chance=[[0, 2, 4, 6, 1, 3, 8, 5, 7, 9, 10, 11]])
    play(state, "number 1", "number 4", "number 5", "peek")
    assert {state.resample(0, seed).prompt for seed in range(10)} == {"Turn over the 6?"}
    turned = [play(state.resample(1, seed), "yes").rules for seed in range(20)]
    assert all(rules.points[0] == rules.discards[-1] for rules in turned)
    assert len({rules.points[0] for rules in turned}) > 2
