"""Corners of the rules that a recorded game may not reach, worked out from the specification."""

import itertools

import pytest

from playtable.games.shapes_and_tiles import Shape, Site
from playtable.games.shapes_and_tiles.board import GRID
from playtable.games.shapes_and_tiles.tiles.scoring import Jester
from tests.games.shapes_and_tiles.positions import KINDS, Case, play, start

NEXT_ROUND = "round=2 banks[CCSSTT/ccsstt]"
FULL = "1[ccccccccc] 2[ccccccc] 3[ccccccc] 4[ccccccc] 5[ccccc] 6[ccc] 7[ccccc] 8[ccccccccccc] 9[ccccccccc]"

TURNS = {
    "a full tile can be trumped": Case(
        "6[ccc]", "trump square 6 blue-circle, blue skip", "6[Scc] banks[CT/cst]", "blue"
    ),
    "nobody is asked to bury what no power can take": Case(
        "6[c] B1[cccc] B2[ccc]", "trump square 6 blue-circle", "6[S] banks[CT/cst]", "blue", legal="pass"
    ),
    "a square may replace a circle on a full power": Case(
        "6[s] B1[c] B2[scc] B3[sss]",
        "trump triangle 6 blue-square",
        "6[T] banks[CS/cst]",
        "blue",
        legal_now="replace 2, skip",
    ),
    "a player buries their own trumped shape": Case(
        "6[C]", "trump square 6 red-circle, bury 1", "6[S] R1[C] banks[CT/cst]", "blue"
    ),
    "burying comes before Caves": Case(
        "1=caves[T] 2[c]",
        "trump triangle 2 blue-circle",
        "2[T] banks[CS/cst]",
        "blue",
        legal_now="bury 1, bury 2, skip",
    ),
    "a trump sets off Caves and Queen": Case(
        "2=queen[cccc] 3=caves[TS]",
        "trump triangle 2 blue-circle, blue skip",
        "2[TcccS] banks[CS/cst] score[0/2]",
        "blue",
    ),
    "Caves does not answer a triangle placed on itself": Case(
        "1=caves[T]", "place triangle 1", "1[TT] banks[CS/cst]", "blue"
    ),
    "an empty bank leaves only pass": Case("banks[/cst]", "", "", "red", legal_now="pass"),
    "the turn limit stops conversions and uses": Case(
        "5=pluto[CC] R1=pyre[C] passed=blue turn_limit=1",
        "place circle 1",
        "1[C] banks[ST/cst]",
        "red",
        legal_now="pass",
    ),
    "conversions do not count toward the turn limit": Case(
        "turn_limit=1",
        "convert triangle square, convert square circle",
        "banks[CCS/cst]",
        "red",
        legal="place circle 1",
    ),
    "the turn limit starts afresh each round": Case(
        "passed=blue turn_limit=1",
        "place circle 1, pass, blue pass",
        "1[C] banks[CSSTT/ccsstt] round=2 first=blue passed=blue",
        "red",
        legal="place circle 1",
    ),
    "cooldowns clear before the Start effects": Case(
        "1=captain[C]* 2=plains[CCC] 4[c] 6[T] R1=lever[SS]*",
        "pass, blue pass, tile 5, shape 4 blue-circle",
        "1[C]* 4[] 5[C] R1[SS] round=2 banks[CCCSSTT/ccsstt]",
        "red",
    ),
}

CHOICES = {
    "a choice with one answer is still asked": Case(
        "1=sword[S] 2[c]", "use 1", "", "red", legal_now="shape 1 red-square"
    ),
    "Sword needs a target": Case("1=sword[SC] 5[c]", "", "", "red", not_legal="use 1"),
    "Spear needs presence after paying": Case("5=spear[Tc] 1[c]", "", "", "red", not_legal="use 5"),
    "Spear costs points unless the user rules": Case(
        "5=spear[SCc]", "use 5, shape 5 red-circle, shape 5 blue-circle", "5[S]* score[-2/0]", "blue"
    ),
    "the paid shape cannot be chosen again": Case(
        "5=spear[TS]", "use 5, shape 5 red-triangle", "", "red", legal_now="shape 5 red-square"
    ),
    "after paying, a name means the next such shape": Case(
        "5=highway[CcCC]", "use 5, shape 5 red-circle, shape 5 red-circle, tile 1", "5[-c-C]* 1[C]", "blue"
    ),
    "paying makes room, and a shape must leave its tile": Case(
        f"{FULL} 6=highway[Tsssc]",
        "use 6, shape 6 red-triangle",
        "",
        "red",
        legal="shape 1 blue-circle",
        not_legal="shape 6 blue-circle, shape 6 blue-square",
    ),
    "Highway's ruler pays nothing and so makes no room": Case(
        f"{FULL} 6=highway[TTccc]", "", "", "red", not_legal="use 6"
    ),
    "Aqueduct needs two tiles after paying": Case("1=aqueduct[T] 2[C]", "", "", "red", not_legal="use 1"),
    "Aqueduct offers only shapes that have somewhere to go": Case(
        "1=aqueduct[TC] 6[Css]",
        "use 1, shape 1 red-circle",
        "",
        "red",
        legal_now="shape 6 blue-square, shape 6 red-circle",
    ),
    "Aqueduct moves what is there after the burn": Case(
        "1=aqueduct[CT] 2[C] 9=phoenix[CC]",
        "use 1, shape 1 red-circle, shape 1 red-triangle, tile 2",
        "1[]* 2[CTT] 9[CC]*",
        "blue",
    ),
    "Road at power 5 reaches tiles where the user is present": Case(
        "1=road[TS] 2[c] 8[Cs] 9[t]",
        "use 1",
        "",
        "red",
        legal_now="shape 1 red-square, shape 1 red-triangle, shape 2 blue-circle, "
        "shape 8 blue-square, shape 8 red-circle",
    ),
    "Road needs a shape within reach": Case("1=road[T] 9[C]", "", "", "red", not_legal="use 1"),
    "the Cabinet may give up its own shape": Case(
        "1=teleporting-cabinet[C] 2[-tt]",
        "use 1, shape 2 blue-triangle, shape 1 red-circle",
        "1[t]* 2[-Ct]",
        "blue",
    ),
    "Red Dwarf's payment burns before the tiles move": Case(
        "1=red-dwarf[C] 2=ember[] 3=captain[C] 5[c]",
        "use 1, shape 1 red-circle, tile 2, tile 9, shape 5 blue-circle",
        "1[] 2=jester[] 3[C]* 5[] 9=ember[Cc]",
        "blue",
    ),
    "Lion may pick a full tile, which sets off nothing": Case(
        "1=captain[C] 3=lion[C] 6[ccc]", "use 3, tile 6", "3[C]*", "blue"
    ),
}

REACTIONS = {
    "Phoenix goes on cooldown without room": Case(
        "1=ember[TTccccccccc] 2=phoenix[CC] R1=altar[CCC]",
        "power 1, shape 1 red-triangle",
        "2[CC]* R1[CCC]* score[5/0]",
        "blue",
    ),
    "Phoenix stays ready while its condition fails": Case(
        "1=phoenix[CC] 5=pluto[CCC]", "use 5", "5[--C] banks[CSST/cst]", "blue"
    ),
    "declining Captain starts no cooldown": Case(
        "1=captain[C] 2[t] 6=lion[C]",
        "use 6, tile 3, skip, shape 2 blue-triangle",
        "1[C]* 2[] 3[CC] 6[C]*",
        "blue",
    ),
    "Maestro counts the shape that it moves to itself": Case(
        "2=maestro[TT] 6=lion[C]", "use 6, tile 3, tile 2, skip", "2[TTC] 3[C] 6[C]*", "blue"
    ),
    "Maestro does not count the shape that it moves away": Case(
        "3=maestro[TT] 6=lion[C]", "use 6, tile 3, tile 2", "2[C] 3[TTC]* 6[C]*", "blue"
    ),
    "the tile of arrival stays when the shape has moved": Case(
        "1=conductor[TT] 2=captain[C] 6=chicken[C] 8[c]",
        "use 6, tile 9, tile 4",
        "1[TT]* 4[C] 6[C]* score[1/0]",
        "red",
        legal_now="shape 6 red-circle, shape 8 blue-circle, skip",
    ),
    "Plains ignores income, powers and bonuses": Case(
        "5=plains[CCC] R1[CCCC] bonus=chain-circles",
        "pass, blue pass",
        "round=2 banks[CCCCCSSTT/ccsstt]",
        "red",
        legal="pass",
    ),
    "Evolution gives nothing for a skipped burn": Case(
        "2=evolution[CC] 1=ember[] 9=captain[C]",
        "pass, blue pass, shape 2 red-circle",
        f"1[CC] 2[S] 9[C] {NEXT_ROUND}",
        "red",
    ),
    "an emptied Ember has no ruler for the bonus": Case(
        "1=ember[CCCCCCccccc] bonus=ruled-tiles", "pass, blue pass", f"1[] score[6/0] {NEXT_ROUND}", "red"
    ),
    "Turbine below peak 6 yields nothing": Case("1=turbine[C]", "use 1", "1[C]*", "blue"),
}

POWERS = {
    "Forge burns its last two circles and sets off nothing": Case(
        "1=ember[] 2=plains[CCC] R1=forge[CCCCC]", "power 1", "R1[CCC] banks[CSTT/cst]", "blue"
    ),
    "Pyre gives nothing for one shape": Case("R1=pyre[S]", "power 1", "R1[]", "blue"),
    "Pyre gives a circle for four": Case("R1=pyre[SCCS]", "power 1", "R1[] banks[CCST/cst]", "blue"),
    "Pyre gives three circles and points for five": Case(
        "R1=pyre[SCCSC]", "power 1", "R1[] banks[CCCCST/cst] score[2/0]", "blue"
    ),
    "Altar needs a shape on the board": Case("1[c] R1=altar[CCC]", "", "", "red", not_legal="power 1"),
    "each player's power has its own cooldown": Case(
        "R1=lever[SS] B1[ss]", "power 1, tile 1, tile 2", "1=duke[] 2=king[] R1[SS]*", "blue", legal="power 1"
    ),
}

CASES = TURNS | CHOICES | REACTIONS | POWERS


@pytest.mark.parametrize("name", CASES)
def test_fine_point(name):
    CASES[name].check()


@pytest.mark.parametrize(
    ("tile", "ruler"),
    [
        ("duke[CSTss]", 1),
        ("duke[CCTss]", None),
        ("duke[CST]", None),
        ("saturn[TCs]", 0),
        ("saturn[TSss]", None),
        ("saturn[T]", None),
        ("king[S]", None),
        ("king[Tcc]", 0),
        ("queen[T]", None),
        ("queen[Tcc]", 1),
    ],
)
def test_who_rules(tile, ruler):
    assert start(f"2=ember[] 1={tile}").rules.board.sites[0].ruler == ruler


@pytest.mark.parametrize(("shapes", "points"), [("Tc", 0), ("T", 4), ("TT", 4), ("TTC", 15), ("TTTs", 15)])
def test_king_pays_by_lead(shapes, points):
    assert play(start(f"1[{shapes}] round=6"), "pass, blue pass").result.scores == (points, 0)


def test_jester_agrees_with_trying_every_set_of_pairs():
    pairs = ["CC", "SS", "TT", "CS", "CT", "ST"]
    splits = ["".join(split) for size in range(7) for split in itertools.combinations(pairs, size)]
    for shapes in itertools.combinations_with_replacement("CST-", 9):
        fitting = [
            split for split in splits if all(split.count(kind) <= shapes.count(kind) for kind in "CST")
        ]
        site = _jester_holding(shapes)
        assert site.tile.most_pairs(site, 0) == len(fitting[-1]) // 2, shapes


def _jester_holding(shapes):
    site = Site(Jester(), GRID.cell(0))
    for letter in shapes:
        if letter in KINDS:
            site.add(Shape(0, KINDS[letter]))
    return site


@pytest.mark.parametrize(
    ("ruled", "chain"),
    [("", 0), ("19", 1), ("1235", 3), ("12346789", 8), ("123456789", 9), ("1235789", 5), ("234568", 5)],
)
def test_a_chain_is_the_longest_path(ruled, chain):
    position = " ".join(f"{digit}[{'TTTT' if digit == '4' else 'TTT'}]" for digit in ruled)
    assert start(position).rules.board.chain(0) == chain
