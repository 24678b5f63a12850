"""The slow checks at load are made once for the same rules, and again whenever the rules change."""

import pytest

import playtable
from playtable.engine.loading import builds, purity

RULES = """
from playtable.rules import Game, move

class Tally(Game):
    players = 2

    def __init__(self, undone: int = 1):
        self.total, self.undone = 0, undone

    def amounts(self):
        self.total += 1
        self.total -= self.undone
        return [1]

    @move(legal=amounts, over={"amount": range(1, 2)})
    def add(self, amount: int):
        self.total += amount
        self.finish()
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    (path := tmp_path / "tally.py").write_text(RULES)
    playtable.load(path, engine="interpreted")
    builds._builds.clear()
    return path


def test_rules_that_passed_are_not_tried_again(rules, monkeypatch):
    tried = []
    monkeypatch.setattr(purity, "impurity_at", tried.append)
    playtable.load(rules, engine="interpreted")
    assert tried == []


def test_edited_rules_are_tried_again(rules):
    rules.write_text(RULES.replace("self.total -= self.undone", "pass"))
    with pytest.raises(playtable.RulesError, match="may only look"):
        playtable.load(rules, engine="interpreted")


def test_other_options_are_tried_and_a_refusal_is_repeated(rules):
    for _ in range(2):
        with pytest.raises(playtable.RulesError, match="may only look"):
            playtable.load(rules, options={"undone": 0}, engine="interpreted")
