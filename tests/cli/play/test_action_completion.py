"""Forgiving input, and what it must not guess."""

import pytest

from playtable.cli.play.action_completion import matches
from playtable.engine import Action


@pytest.mark.parametrize(
    ("typed", "legal", "meant"),
    [
        ("PLACE  1 3 0", ["place 1 3 0", "place 1 3 1"], ["place 1 3 0"]),
        ("(1, 3, 0)", ["place 1 3 0", "place 1 3 1"], ["place 1 3 0"]),
        ("130", ["place 1 3 0", "place 1 3 1"], ["place 1 3 0"]),
        ("pl 1 3", ["place 1 3 0", "place 1 3 1", "place 0 1 3"], ["place 1 3 0", "place 1 3 1"]),
        ("a3-b4", ["move a3 b4", "move c3 b4"], ["move a3 b4"]),
        ("a3b4", ["move a3 b4", "move c3 b4"], ["move a3 b4"]),
        ("d", ["drop c1", "drop d2"], ["drop d2"]),
        ("end turn", ["end-turn", "end-game"], ["end-turn"]),
        ("y", ["no", "yes"], ["yes"]),
        ("-1", ["bid -1", "bid 1"], ["bid -1"]),
        ("take A", ["take a", "take A"], ["take A"]),
        ("a1", ["place a10"], []),
        ("1", ["bid 10", "bid -1"], []),
        ("110", ["place 1 10"], []),
        ("bid +", ["bid *"], []),
        (",", ["pass"], []),
        # The column is full, and its letter happens to begin the verb.
        ("d", ["drop c1"], []),
    ],
)
def test_what_typed_text_can_mean(typed, legal, meant):
    actions = [Action(number, notation) for number, notation in enumerate(legal)]
    assert [str(action) for action in matches(typed, actions)] == meant
