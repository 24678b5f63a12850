"""A set gives its items in the same order in every process."""

import importlib
import json
import os
import subprocess
import sys

import pytest

import playtable
from playtable import RulesError
from tests.rules.building.rules_files import marked_line, played, write_rules

NAMES = ["anise", "basil", "clove", "dill", "fennel", "ginger", "mace", "pepper"]
TOP = f"""
from spice_rack import RACK
SPICES = {{*{NAMES}}}
ROW = list(SPICES)
Colour = enum.Enum("Colour", "RED GREEN BLUE BLACK WHITE")

class Imp:
    def __init__(self):
        self.hits = 0
"""
INIT = """
self.imps = [Imp() for _ in range(6)]
self.out += [ROW, RACK, list(SPICES), [*SPICES], list({name: 0 for name in SPICES})]
"""
GO = """
spices = set(SPICES)
first, *rest = spices
self.out += [first, spices.pop(), next(iter(spices)), max(spices, key=len), " ".join(spices)]
self.out += [self.pick(spices), hash(first) % 1000, [colour.name for colour in set(Colour)]]
self.out += [list({(name, None) for name in spices}), list(Counter(spices))]
self.out += {"a": 1, "b": 2}.keys() & "abc"
self.out += spices - {"dill"}
roads = {frozenset(pair): 1 for pair in zip(ROW, ROW[1:])}
self.out += [[start for start, end in roads], [start for (start, end), length in roads.items()]]
for count, imp in enumerate(set(self.imps)):
    imp.hits += count % 3
self.out.append([imp.hits for imp in self.imps])
"""


def test_every_way_of_taking_from_a_set_is_the_same_under_any_hash_seed(tmp_path):
    (tmp_path / "spice_rack.py").write_text(f"RACK = list(set({NAMES}))")
    file = write_rules(tmp_path / "rules.py", top=TOP, init=INIT, go=GO)
    code = f"import json, tests.rules.building.rules_files as f; print(json.dumps(f.played({str(file)!r})))"
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    other = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, check=True)
    here = played(file)
    assert json.loads(other.stdout) == json.loads(json.dumps(here))
    assert here[:5] == [NAMES] * 5


def test_a_set_of_numbers_is_sorted_in_play_but_for_older_records(tmp_path, engine):
    go = "self.finish(scores=[list({33, 8, 3 + self.turn_number})[0], 0])"
    record = playtable.load(write_rules(tmp_path / "rules.py", go=go), engine=engine).start(1).record()
    firsts = []
    for version in (3, 2):
        state = playtable.replay({**record, "format": version}, tmp_path / "rules.py", engine)
        state.apply("go")
        firsts.append(state.result.scores[0])
    assert firsts == [4, 8]


def test_a_set_of_numbers_keeps_pythons_order_before_play(tmp_path):
    points = {(5, 1), (0, 9), (3, 3), (8, 0), (1, 1)}
    file = write_rules(tmp_path / "rules.py", init=f"self.out = list(set({sorted(points)}))")
    assert played(file) == list(set(sorted(points)))  # noqa: C414


@pytest.fixture
def imported(tmp_path, monkeypatch, request):
    monkeypatch.syspath_prepend(tmp_path)
    name = f"ordered_{request.node.originalname}"
    yield lambda **parts: (write_rules(tmp_path / f"{name}.py", **parts), importlib.import_module(name).Rules)
    del sys.modules[name]


def test_a_class_that_python_imported_is_ordered_too_and_still_compiles(imported, engine):
    go = "self.out.append(min(len(name) for name in self.spices))"
    _, rules = imported(init=f"self.spices = {set(NAMES)}\nself.row = list(self.spices)", go=go)
    assert playtable.load(rules, engine=engine).start(1).rules.row == NAMES


def test_a_list_that_an_ordinary_import_has_made_from_a_set_is_refused(imported):
    file, rules = imported(top=f"SPICES = {set(NAMES)}\nROW = list(SPICES)  # here", init="self.out += ROW")
    with pytest.raises(RulesError, match=rf"{marked_line(file)} .* Write `sorted\(SPICES\)`"):
        playtable.load(rules)
