"""A cell may name a row of another sheet, or of its own."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import playtable
from playtable import RulesError, UsageError

BARGES = Path(__file__).parents[3] / "examples" / "barges"
RULES = """
from __future__ import annotations
from dataclasses import dataclass
from playtable.rules import Game, Sheet, move

@dataclass(eq=False)
class Good:
    name: str
    code: str = ""

@dataclass(eq=False)
class Tech:
    name: str
    makes: Good | None
    needs: tuple[Tech, ...] = ()

    def __post_init__(self):
        if self.makes and self.makes.name == self.name:
            raise ValueError("nothing makes itself.")

TECHS = Sheet("techs.csv", Tech)
GOODS = Sheet("goods.csv", Good)

class Study(Game):
    def __init__(self, techs=TECHS, goods=GOODS):
        self.techs, self.goods = techs, goods

    @move
    def wait(self): ...
"""


@pytest.fixture
def study(tmp_path):
    def load(techs, goods="Name,Code\nPig Iron,Fe\nGlass,\n", rules=RULES, **options):
        (tmp_path / "techs.csv").write_text("Name,Makes,Needs\n" + techs)
        (tmp_path / "goods.csv").write_text(goods)
        (tmp_path / "study.py").write_text(rules)
        return playtable.load(tmp_path / "study.py", options=options, engine="interpreted")

    return load


def test_a_reference_is_the_very_row_that_it_names(study):
    game = study("Lens,glass,Kiln; forge\nKiln,-,\nForge,PIG-IRON,Kiln\nMine,Fe,\n")
    for rules in (game.start().rules, pickle.loads(pickle.dumps(game)).start().rules):
        (lens, kiln, forge, mine), (iron, glass) = rules.techs, rules.goods
        assert (lens.makes, lens.needs, kiln.makes, kiln.needs) == (glass, (kiln, forge), None, ())
        assert forge.makes is mine.makes is iron


@pytest.mark.parametrize(
    ("techs", "message"),
    [
        (
            "Kiln,,\nLens,Glas,\n",
            r'techs.csv, row 3, column B \(makes\): goods.csv has no row "Glas". Did you mean "Glass"',
        ),
        ("Kiln,,Kilm\n", r'row 2, column C \(needs\): techs.csv has no row "Kilm". Did you mean "Kiln"'),
        ("Hen,,Egg\nEgg,,Hen\n", r'row 3, column C \(needs\): "Hen" leads back'),
        ("Kiln,,\nKiln,Glass,\nLens,,Kiln\n", '2 different rows of techs.csv are called "Kiln"'),
        ("Glass,Glass,\n", "row 2: nothing makes itself"),
        ("".join(f"T{n},,T{n + 1}\n" for n in range(500)) + "T500,,\n", "over 40 rows"),
    ],
    ids=["misspelt", "own sheet", "ring", "namesakes", "vetted", "chain"],
)
def test_a_bad_reference_names_its_cell(study, techs, message):
    with pytest.raises(UsageError, match=message):
        study(techs)


def test_a_sheet_that_is_referred_to_must_be_an_option(study):
    with pytest.raises(RulesError, match="no option holds"):
        study("Lens,Glass,\n", rules=RULES.replace(", goods=GOODS", ", goods=()"))


def test_a_sheet_that_is_read_directly_finds_the_others(study):
    rules = RULES.replace("techs=TECHS, goods=GOODS", "").replace("= techs, goods", "= list(TECHS), ()")
    assert study("Lens,Glass,\n", rules=rules).start().rules.techs[0].makes.name == "Glass"


def test_references_follow_the_options_and_stay_in_the_record(tmp_path):
    rules = shutil.copytree(BARGES, tmp_path / "barges") / "barges.py"
    options = {"towns.kingsweir.x": 50, "contracts.herring.end": "pennock"}
    game = playtable.load(rules, options=options, engine="interpreted")
    assert game.options["canals"][5].end.x == 50
    assert game.options["contracts"][0].end.name == "Pennock"
    again = playtable.load(
        rules, options={"contracts": list(game.options["contracts"])}, engine="interpreted"
    )
    assert again.options["contracts"][0].end.name == "Pennock"
    with pytest.raises(UsageError, match=r'"contracts\.salt\.end": towns\.csv has no row "Penock"'):
        playtable.load(rules, options={"contracts.salt.end": "Penock"}, engine="interpreted")

    state = game.start(seed=1)
    state.apply("draw")
    record = json.loads(json.dumps(state.record()))
    (rules.parent / "towns.csv").write_text("Name,X,Y\nElsewhere,1,1\n")
    assert playtable.replay(record, engine="interpreted").view(0) == state.view(0)
    with pytest.raises(UsageError, match=r"canals\.csv, row 2, column A \(start\)"):
        playtable.load(rules, engine="interpreted")


@pytest.mark.parametrize(
    ("imports", "mark", "is_bypassed"),
    [
        ("from playtable.rules import Among as OneOf", "OneOf(GOODS)", False),
        ("import playtable.rules", "playtable.rules.Among(cards=GOODS)", False),
        ("def CheapestAmong(goods): return len(goods)", "CheapestAmong(GOODS)", True),
    ],
)
def test_among_is_known_by_what_it_is_and_not_by_its_spelling(study, imports, mark, is_bypassed):
    rules = RULES.replace("class Study", f"from typing import Annotated\n{imports}\nclass Study")
    rules = rules.replace("goods=GOODS", f"goods=GOODS, prize: Annotated[Good | None, {mark}] = None")
    if is_bypassed:
        with pytest.raises(UsageError, match="as it is now"):
            study("Lens,,\n", rules=rules, **{"goods.glass.code": "G"})
    else:
        assert study("Lens,,\n", rules=rules, **{"goods.glass.code": "G"}).options["goods"][1].code == "G"
