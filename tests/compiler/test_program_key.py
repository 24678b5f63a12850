"""Whatever a program is compiled from, changing it gives a new program."""

import importlib
import sys

import numpy as np
import pytest

from playtable.compiler.program_key import ProgramKey
from playtable.errors import CompileError
from tests.compiler.harness import compiled

RULES = """
import functools
import operator

import tariffs

BONUS = 1
PICK = operator.itemgetter(0)

def fee():
    return 0

fee.amount = 1

@functools.cache
def tax():
    return 1

class Rules:
    rate = 1

    def __init__(self):
        self.weight: float = 1.0
        self.bids: list[int] = []

    def run(self) -> float:
        return BONUS + tariffs.TOLL + fee.amount + tax() + self.rate + self.weight + PICK((1, 2))

    def bid(self, n: int) -> int:
        self.bids.append(n or None)
        return len(self.bids)
"""


@pytest.fixture
def rules(tmp_path, monkeypatch):
    """A module that was imported from a file in the ordinary way."""
    (tmp_path / "tolled.py").write_text(RULES)
    (tmp_path / "tariffs.py").write_text("TOLL = 1")
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("tolled")
    del sys.modules["tolled"], sys.modules["tariffs"]


def edit(module, old, new):
    with open(module.__file__, "w") as file:
        file.write(RULES.replace(old, new))


@pytest.mark.parametrize(
    "change",
    [
        "BONUS = 2",
        "tariffs.TOLL = 2",
        "fee.amount = 2",
        "Rules.rate = 2",
        "PICK = operator.itemgetter(1)",
    ],
)
def test_a_patched_value_is_noticed(rules, change):
    assert compiled(rules.Rules()).run() == 7
    exec(change, vars(rules))
    assert compiled(rules.Rules()).run() == 8


def test_a_number_of_another_class_is_noticed(rules):
    root = rules.Rules()
    for weight in (2, 3):
        root.weight = np.float64(weight)
        assert compiled(root).run() == 6 + weight


def test_an_edited_and_reloaded_file_is_compiled_as_it_now_is(rules):
    assert compiled(rules.Rules()).run() == 7
    edit(rules, "    return 1", "    return 2")
    assert compiled(importlib.reload(rules).Rules()).run() == 8


def test_a_file_edited_since_it_was_imported_is_refused_and_leaves_nothing_stale(rules):
    edit(rules, "BONUS + ", "BONUS - ")
    with pytest.raises(CompileError, match=r"has changed since `Rules\.run` was imported"):
        compiled(rules.Rules())
    edit(rules, "", "")
    assert compiled(rules.Rules()).run() == 7


def test_a_corrected_annotation_is_noticed(rules):
    assert compiled(rules.Rules(), ["bid"]).bid(1) == 1
    edit(rules, "list[int]", "list[Bid]")
    importlib.reload(rules).Bid = int | None
    assert compiled(rules.Rules(), ["bid"]).bid(0) == 1


def test_the_same_rules_have_the_same_fingerprint(rules):
    before = ProgramKey(rules.Rules()).digest
    compiled(rules.Rules())
    assert before is not None
    assert ProgramKey(rules.Rules()).digest == before
