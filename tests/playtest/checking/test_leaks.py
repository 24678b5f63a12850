"""`check` names the line at which the rules give a secret away, or change what they may only look at."""

import inspect

import pytest

import playtable
from playtable.playtest.checking import check
from playtable.rules import Game, counter, move
from playtable.scene import Scene, Text, drawing
from tests.rules.secrets.careless_games import CARDS, Table


def line_of(cls, text):
    lines, first = inspect.getsourcelines(cls)
    return f"{__file__}:{first + next(place for place, line in enumerate(lines) if text in line)}"


def findings(rules):
    return [each for each in check(rules, 12, engine="interpreted").findings if each.severity != "note"]


class AsksOnlyHolders(Table):
    answers = (bool,)

    @move
    def attack(self) -> None:
        other = self.seat_after(self.current)
        if any(card > 6 for card in self.hands[other]) and self.confirm(other, "Block?"):
            self.log("Blocked.")


class AsksAfterAnnouncing(Table):
    answers = (bool,)

    @move
    def attack(self) -> None:
        other = self.seat_after(self.current)
        if any(card > 6 for card in self.hands[other]):
            self.log("It holds a block.")
            self.confirm(other, "Block?")


class LegalPeeks(Table):
    @move
    def wait(self) -> None:
        pass

    @move(legal=lambda game: game.hands[game.seat_after(game.current)], over={"card": CARDS})
    def name(self, card: int) -> None:
        pass


class DrawsEveryHand(Table):
    @move
    def wait(self) -> None:
        pass


@drawing(DrawsEveryHand)
def draw_every_hand(game, viewer):
    return Scene(Text(" ".join(f"<{card}>" for hand in game.hands for card in hand)))


class LooksCardsUp(DrawsEveryHand):
    def describe(self, seat):
        return "".join("-abcdefghi"[card] for card in self.hands[0])


def test_a_question_that_depends_on_a_hand_is_found_with_its_line():
    [finding] = findings(AsksOnlyHolders)
    assert finding.where == line_of(AsksOnlyHolders, "self.confirm") and "may_choose" in finding.message
    assert playtable.replay(finding.record, AsksOnlyHolders, engine="interpreted").prompt == "Block?"


def test_what_the_rules_announce_is_no_leak():
    assert findings(AsksAfterAnnouncing) == []


def test_a_legal_that_reads_anothers_hand_is_found():
    [finding] = findings(LegalPeeks)
    assert (
        finding.where == line_of(LegalPeeks, "@move(legal") and "whether `name` is legal" in finding.message
    )


def test_a_drawing_gets_a_mark_for_each_unseen_card_and_is_found_with_its_line():
    state = playtable.load(DrawsEveryHand, engine="interpreted").start(chance=[list(range(9))])
    assert "&lt;?&gt; &lt;?&gt; &lt;3&gt; &lt;4&gt; &lt;?&gt; &lt;?&gt;" in state.picture(1).html
    [finding] = findings(DrawsEveryHand)
    assert (finding.severity, finding.where) == ("error", line_of(draw_every_hand, "Scene"))


def test_a_description_that_fails_on_an_unseen_card_gives_way_to_the_automatic_one():
    state = playtable.load(LooksCardsUp, engine="interpreted").start(chance=[list(range(9))])
    assert state.describe(0) == "ab" and state.describe(1).startswith("deck: [?, ?, ?]")
    assert line_of(LooksCardsUp, "abcdefghi") in [finding.where for finding in findings(LooksCardsUp)]


class Counting(Game):
    def __init__(self) -> None:
        self.stock = list(range(60))
        self.total = 0
        self._best: dict[int, int] = {}

    def amounts(self):
        return [1, 2]

    @move(legal=amounts, over={"amount": range(3)})
    def add(self, amount: int) -> None:
        self.total += amount
        if self.total > 30:
            self.finish()


class PopsInLegal(Counting):
    def amounts(self):
        if self.total > 20:
            self.stock.pop()
        return [1, 2]


class SortsInLegal(Counting):
    def amounts(self):
        self.stock.sort(key=lambda number: (number + self.total) % 60)
        return [1, 2]


class CountsInEstimate(Counting):
    def estimate(self, seat):
        self.total += 1
        return 0.0


class ClearsInCounter(Counting):
    @counter
    def left(self):
        self.stock.clear()
        return 0


class TriesAndCaches(Counting):
    def amounts(self):
        self.total += 1
        self._best[self.total] = 2
        self.total -= 1
        return [1, self._best[self.total + 1]]


@pytest.mark.parametrize(
    ("rules", "text"),
    [(PopsInLegal, "pop"), (SortsInLegal, "sort"), (CountsInEstimate, "+= 1"), (ClearsInCounter, "clear")],
)
def test_a_function_that_may_only_look_but_changes_the_position_is_refused(rules, text):
    with pytest.raises(playtable.RulesError, match="may only look") as refusal:
        playtable.load(rules, engine="interpreted")
    assert str(refusal.value).startswith(line_of(rules, text))
    assert [finding.where for finding in findings(rules)] == [line_of(rules, text)]


def test_a_legal_may_try_a_move_and_keep_a_private_cache():
    assert findings(TriesAndCaches) == []
