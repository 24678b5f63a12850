"""A bare sheet is a game with no rules and no turns, in which hands stay private."""

import json
import random
from collections import Counter

import pytest

import playtable
from playtable import PlaytableError, UsageError
from playtable.engine.display.pictures import Look, picture_of
from tests.publishing import publishing

NAMES = ["Ann", "Bo", "Cy"]
SHEET = """Name,Qty,Deck,Type,Text
Anvil,3,Goods,Tool,Gain {coin}.
Bellows,,Goods,Tool,<b>Blow</b>
Crucible,2,Goods,Pot,
Unfinished,0,Goods,Pot,
Drought,1,Events,Weather,
Eclipse,1,Events,Weather,
"""
CARDS = {"Anvil": 3, "Bellows": 1, "Crucible": 2, "Drought": 1, "Eclipse": 1}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    (file := tmp_path_factory.mktemp("sandbox") / "forge.csv").write_text(SHEET)
    return file


@pytest.fixture(scope="module")
def game(sheet):
    return playtable.load(sheet, players=3, engine="interpreted")


def play(state, *actions):
    for seat, action in actions:
        state.apply(action, seat)
    return state


def log(state, seat):
    return [event.text for event in state.events(seat, names=NAMES) if not event.quiet]


def sent_to(state, seat, **selection):
    picture = picture_of(state, Look(seat=seat, names=NAMES, selection=selection))
    return [state.view(seat), state.log(seat), [event.text for event in state.events(seat)], picture]


def test_a_column_parts_the_cards_into_decks_with_their_copies(game, sheet):
    decks = game.start(seed=1).rules.decks
    assert [Counter(card.name for card in deck) for deck in decks[:2]] == [
        {"Anvil": 3, "Bellows": 1, "Crucible": 2},
        {"Drought": 1, "Eclipse": 1},
    ]
    by_type = playtable.load(sheet, options={"decks_by": "Type"}, engine="interpreted").start().rules
    assert [len(deck) for deck in by_type.decks] == [4, 2, 2, 0, 0]


def test_anybody_acts_at_any_time_and_the_log_tells_only_what_each_may_know(game):
    state = game.start(seed=1, chance=[list(range(6)), [0, 1], 3, 5])
    play(state, (2, "deal deck-0 2"), (1, "play 1 middle-face-down"), (1, "play 3 hand-0"), (0, "peek 1"))
    play(state, (0, "flip 1"), (0, "play 2 discards-0"), (2, "roll 2 6"), (2, "count 0 5"), (1, "count 2 1"))
    assert log(state, 2) == [
        "Cy deals 2 cards each from the Goods deck.",
        "Bo plays a card face down in the middle.",
        "Bo gives a card to Ann.",
        "Ann looks at a face-down card in the middle.",
        "Ann turns Anvil face up.",
        "Ann puts Bellows from their hand on the Goods discards.",
        "Cy rolls 2d6: 3 and 5, which make 8.",
        "Cy raises their Score to 5.",
        "Bo raises Round to 1.",
    ]
    assert log(state, 0)[3] == "It is Crucible."
    assert state.can_undo(1) and state.seats == (0, 1, 2)
    assert play(state, (0, "end"), (2, "end")).result is None
    assert play(state, (1, "end")).result.scores == (0, 0, 5)


@pytest.mark.parametrize("way", ["middle-face-down", "under-deck-0", "deck-3", "hand-2", "area-1-face-down"])
def test_others_are_sent_the_same_whichever_cards_a_player_holds_and_hides(game, way):
    twins = []
    for order, row in (([0, 1, 2, 3, 4, 5], 1), ([3, 4, 0, 1, 2, 5], 3)):
        state = game.start(seed=1, chance=[order, [0, 1]])
        twins.append(play(state, (1, "draw deck-0 2 hand-1"), (1, f"play {row} {way}"), (1, "search deck-0")))
    for seat in (0, None):
        for selection in ({}, {"open": "deck-0"}, {"number": 1}, {"place": "hand-1"}, {"row": 1}):
            assert sent_to(twins[0], seat, **selection) == sent_to(twins[1], seat, **selection)
    assert sent_to(twins[0], 1) != sent_to(twins[1], 1)


def test_taking_a_known_card_from_a_deck_leaves_its_unseen_copies(game):
    state = game.start(seed=1, chance=[list(range(6)), [0, 1]])
    play(state, (0, "draw deck-0 1 hand-0"), (0, "play 1 under-deck-0"), (0, "take deck-0 1"))
    assert state.rules.decks[0].known_to(0) == [None] * 5


def test_others_are_sent_the_same_whichever_card_a_search_takes(game):
    twins = [play(game.start(seed=1), (1, "search deck-0"), (1, f"take deck-0 {row}")) for row in (1, 3)]
    for seat in (0, None):
        assert sent_to(twins[0], seat, open="deck-0") == sent_to(twins[1], seat, open="deck-0")


def test_only_the_vote_that_would_end_the_game_warns(game):
    state = play(game.start(seed=1), (0, "end"))
    assert "for good" not in picture_of(state, Look(seat=2))["menu"]
    assert "for good" in picture_of(play(state, (1, "end")), Look(seat=2))["menu"]


def test_no_card_is_lost_whatever_is_done_and_every_selection_is_drawn(game):
    state, dice = game.start(seed=1), random.Random(1)
    for step in range(150):
        seat = dice.randrange(3)
        actions = [str(action) for action in state.legal_actions(seat)]
        verb = dice.choice(sorted({action.split()[0] for action in actions} - {"end", "collect", "count"}))
        state.apply(dice.choice([each for each in actions if each.split()[0] == verb]), seat)
        rules = state.rules
        places = [*rules.decks, *rules.discards, *rules.hands, rules.table]
        assert Counter(card.name for place in places for card in place) == CARDS
        assert len(rules.lying) == len(rules.table)
        if step % 5 == 0:
            place = str(dice.choice(rules.places))
            picks = [
                {"place": place},
                {"open": place},
                {"row": dice.randint(1, 6)},
                {"number": rules.cards_laid},
            ]
            look = Look(seat=dice.choice([seat, seat, None]), selection=dice.choice(picks), compact=step % 2)
            html = picture_of(state, look)["html"]
            assert 'aria-label="Middle"' in html and "<b>Blow" not in html
    assert [len(deck) for deck in play(state, (0, "collect")).rules.decks] == [6, 2, 0, 0, 0]


def test_too_many_cards_are_refused(tmp_path):
    (tmp_path / "big.csv").write_text("Name,Copies\nAnt,600\n")
    with pytest.raises(UsageError, match=r"big\.csv has 600 cards with their copies.* 512"):
        playtable.load(tmp_path / "big.csv")


def test_a_record_holds_its_cards_and_never_makes_a_request():
    with publishing({"/forge.csv": SHEET}) as web:
        game = playtable.load(web.url + "/forge.csv", engine="interpreted")
        state = play(game.start(seed=1), (1, "deal deck-0 2"))
        record = json.loads(json.dumps(state.record()))
        web.asked.clear()
        assert playtable.replay(record, engine="interpreted").view(1) == state.view(1)
        for options in ({}, {"cards": {}}, {"cards": record["game"]}):
            with pytest.raises(PlaytableError, match=r"does not hold its cards|only the rules"):
                playtable.replay(record | {"options": options}, engine="interpreted")
        assert not web.asked
