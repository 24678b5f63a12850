"""The 29 worked cases of the rules specification, in its order."""

import pytest

from tests.games.shapes_and_tiles.positions import Case

CASES = {
    "1 conversions are not actions": Case(
        "banks[CCCSS/cst]",
        "convert circle square, convert square triangle, place triangle 5",
        "5[T] banks[/cst]",
        then="blue",
    ),
    "2 what may be placed and trumped": Case(
        "1=ember[c] 2=evolution[c] 6[sSt]",
        "",
        "",
        then="red",
        legal="trump square 2 blue-circle, trump triangle 6 red-square",
        not_legal="place circle 1, trump square 1 blue-circle, trump triangle 2 blue-circle, "
        "place circle 6, trump square 6 blue-square",
    ),
    "3 the owner of a trumped shape is asked to bury it": Case(
        "5[-ss] B2[cc]",
        "trump triangle 5 blue-square",
        "5[-Ts] banks[CS/cst]",
        then="blue",
        legal_now="bury 2, replace 2, bury 3, skip",
    ),
    "4 trumping is not a burn": Case(
        "1=ash[T] 5[-ss] B2[cc] passed=blue",
        "trump triangle 5 blue-square, blue replace 2",
        "5[-Ts] B2[sc] banks[CS/cst]",
        then="red",
    ),
    "5 a new round brings start effects and income": Case(
        "6[TS] 7[t] R1[CCCC] bonus=presence-points turn=blue",
        "blue pass, pass",
        "score[1/2] banks[CCCCCCSSTT/ccsstt] round=2 first=blue",
        then="blue",
    ),
    "6 the first player changes only when the next round begins": Case(
        "8[SSSsssss] turn=blue",
        "blue pass, pass",
        "8[SSSsssssCCC] banks[CCSSTT/ccsstt] round=2 first=blue",
        then="blue",
    ),
    "7 the game ends when every tile is ruled": Case(
        "1[TTT] 2[cc] 3[CC] 4=orbit[c] 5=pluto[c] 6=lion[c] 7[c] 8[c] 9[C]",
        "pass, blue pass",
        "score[10/20] passed=red+blue",
        then="blue wins",
    ),
    "8 jester finds the best split and equal scores draw": Case(
        "9[CCCSSTtt] round=6",
        "pass, blue pass",
        "score[5/5] passed=red+blue",
        then="draw",
    ),
    "9 a cross is a chain of three": Case(
        "2[CC] 4=orbit[C] 5=pluto[C] 6=turbine[C] 8[C] bonus=chain-points",
        "pass, blue pass",
        "score[9/0] banks[CCSSTT/ccsstt] round=2",
        then="red",
    ),
    "10 a full ember is emptied": Case(
        "1=ember[CCCCCcccccc] 5=combinatorics[CCSSTcc]",
        "pass, blue pass",
        "1[] score[6/6] banks[CCCSSSTT/cccsstt] round=2",
        then="red",
    ),
    "11 evolution fills the first gap": Case(
        "5=evolution[-cST]",
        "pass, blue pass",
        "5[TsC] banks[CCSSTT/ccsstt] round=2",
        then="red",
    ),
    "12 caves before queen": Case(
        "1=caves[T] 2=queen[cc]",
        "place triangle 2",
        "2[ccTC] banks[CS/cst]",
        then="blue",
    ),
    "13 queen before caves": Case(
        "2=queen[cc] 3=caves[T]",
        "place triangle 2",
        "2[ccTC] banks[CS/cst] score[0/2]",
        then="blue",
    ),
    "14 a cooldown stops both players": Case(
        "2[c] 5=road[Tt]",
        "use 5, shape 2 blue-circle, tile 9",
        "2[] 5[Tt]* 9[c]",
        then="blue",
        not_legal="use 5",
    ),
    "15 orbit takes shapes and cooldowns along": Case(
        "4=orbit[C] 5[s]",
        "use 4, tile 6",
        "4=calculus[s] 5=algebra[] 6=orbit[C]*",
        then="blue",
    ),
    "16 jupiter pays its ruler whoever uses it": Case(
        "5=jupiter[SStt]",
        "use 5",
        "5[-Stt]* banks[CSTT/cst] score[0/3]",
        then="blue",
    ),
    "17 later choices treat the payment as gone": Case(
        "1[Cs] 2[t] 5=spear[Tc]",
        "use 5, shape 5 red-triangle",
        "",
        then="red",
        legal_now="shape 1 red-circle, shape 1 blue-square",
    ),
    "18 standing is fixed as a use begins": Case(
        "2[t] 5=spear[TS]",
        "use 5, shape 5 red-triangle, shape 2 blue-triangle",
        "2[] 5[-S]*",
        then="blue",
    ),
    "19 aqueduct moves shapes while there is room": Case(
        "1=aqueduct[CT] 2[sCsss] 6[C]",
        "use 1, shape 1 red-circle, shape 2 blue-square, tile 6",
        "1[-T]* 2[-C-ss] 6[Css]",
        then="blue",
    ),
    "20 ash needs presence after each burn": Case(
        "1=ash[TTs] 5=pluto[CCc]",
        "use 5",
        "5[--c] banks[CSST/cst] score[5/4]",
        then="blue",
    ),
    "21 a shape that was not marked stays": Case(
        "1=phoenix[CC] 4[TT] 5=solar-array[CT]",
        "use 5",
        "1[CC]* 5[T] score[3/0]",
        then="blue",
    ),
    "22 captain asks between two receives": Case(
        "1=captain[C] 2[t] 5=ember[] 6=lion[C]",
        "use 6, tile 3, shape 2 blue-triangle",
        "1[C]* 2[] 3[CC] 5[t] 6[C]*",
        then="blue",
    ),
    "23 a skipped burn keeps its reward": Case(
        "1=captain[C] 4=ember[] 5=pluto[CC]",
        "use 5, shape 5 red-circle",
        "1[C]* 4[CC] 5[] banks[CSST/cst]",
        then="blue",
    ),
    "24 a move is skipped when its room has gone": Case(
        "1=highway[CS] 2=ember[cccccccccc] 3[t]",
        "use 1, shape 1 red-circle, shape 3 blue-triangle, tile 2",
        "1[-S]* 2[ccccccccccC]",
        then="blue",
    ),
    "25 maestro does not ask about a shape that has left": Case(
        "1=conductor[T] 3=maestro[T] 6=chicken[C]",
        "use 6, tile 5, tile 2",
        "1[T]* 2[C] 6[C]* score[1/0]",
        then="blue",
    ),
    "26 declining conductor leaves maestro to ask": Case(
        "1=conductor[T] 3=maestro[T] 6=chicken[C]",
        "use 6, tile 5, skip",
        "5[C] 6[C]* score[1/0]",
        then="red",
        legal_now="tile 2, tile 4, tile 6, tile 8, skip",
    ),
    "27 plains asks once for each shape produced": Case(
        "1=plains[ccc] 2=saturn[TC] passed=blue",
        "use 2, blue tile 1, blue skip",
        "1[cccc] 2[-C]* banks[CSSST/cst]",
        then="red",
    ),
    "28 altar makes an ordinary burn": Case(
        "1=ember[] 5[T] R1=altar[CCS]",
        "power 1, shape 5 red-triangle",
        "1[T] 5[] R1[CCS]* score[5/0]",
        then="blue",
    ),
    "29 the turn limit leaves only pass": Case(
        "1=nitrogen[CST] 2=ember[] 9=maestro[TTC] passed=blue turn_limit=1",
        "use 1, tile 1, tile 1, tile 1",
        "score[4/0]",
        then="red",
        legal_now="pass",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_worked_case(name):
    CASES[name].check()


# Each arranged game is compiled anew, so only the two with the deepest reactions run both ways.
@pytest.mark.parametrize(
    "name", ["22 captain asks between two receives", "29 the turn limit leaves only pass"]
)
def test_worked_case_in_each_engine(name, engine):
    CASES[name].check(engine)
