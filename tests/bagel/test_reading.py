"""Validating a game: shorthands, mistakes and sizes."""

import json
import pickle
import random

import pytest

from playtable.bagel import model
from playtable.bagel.problems import GameFileError
from playtable.bagel.reading import read

from .files import GAMES, MARKET, POND, content, errors_in, mutated, replaced

SEAT = {"type": "ctxPath", "path": ["currentPlayer"]}


def meaning(game):
    return repr(read(json.dumps(game).encode()))


def ending(conditions, **more):
    return content(POND) | {"endIf": [{"conditions": conditions, **more}]}


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("isCurrentPlayer", {"conditionType": "Is", "matcher": {"player": SEAT}}),
        ("isEmpty", {"conditionType": "Not", "conditions": [{"conditionType": "Contains"}]}),
        ({"type": "Space"}, {"conditionType": "Is", "matcher": {"entityType": "Space"}}),
        (
            {"conditionType": "IsFull", "target": "pond"},
            {"conditionType": "IsFull", "target": {"conditions": [{"name": "pond"}]}},
        ),
        (
            {"conditionType": "Or", "thatMatches": "isEmpty"},
            {"conditionType": "Or", "conditions": ["isEmpty"]},
        ),
        (
            {"conditionType": "Is", "target": {"type": "Parent"}},
            {"conditionType": "Is", "target": {"type": "parent"}},
        ),
    ],
)
def test_a_shorthand_means_its_long_form(short, long):
    assert meaning(ending(short)) == meaning(ending([long]))


def test_older_spellings_mean_the_present_ones():
    older = replaced(POND, '"moveType"', '"type"', '"entityType"', '"type"', '"endIf"', '"endConditions"')
    assert repr(read(older)) == repr(read(POND))


def test_a_node_knows_its_path_as_written():
    [rule, _] = read(POND).end_if
    paths = {type(node): node.at for node in rule.walk()}
    assert paths[model.HasLine] == ("endIf", 0, "conditions")
    assert paths[model.Query] == ("endIf", 0, "conditions", "target")
    assert paths[model.ContainsSame] == ("endIf", 0, "conditions", "sequence", 0, "conditions")


@pytest.mark.parametrize(
    ("path", "right", "wrong", "where"),
    [
        (POND, "PlaceNew", "PlaceNow", "11: moves.land.moveType"),
        (POND, "moveType", "movetype", "11: moves.land.movetype"),
        (POND, "HasLine", "HasLines", "21: endIf[0].conditions.conditionType"),
        (POND, "conditionType", "conditontype", "21: endIf[0].conditions.conditontype"),
        (POND, "isEmpty", "isempty", "14: moves.land.arguments.destination.conditions[1]"),
        (POND, "playerChoice", "playerChoise", "14: moves.land.arguments.destination.playerChoise"),
        (POND, "destination", "destinaton", "14: moves.land.arguments.destinaton"),
        (POND, "endIf", "endif", "18: endif"),
        (POND, "Grid", "grid", "5: entities[0].entityType"),
        (POND, "expression", "expresion", "29: endIf[0].result.winner.type"),
        (MARKET, "Others", "Other", "9: entities[3].contentsHiddenFrom"),
        (MARKET, "playOrder", "playerOrder", "121: phases.count.initialMoves[0].arguments.targets.path[0]"),
        (MARKET, "_meta", "meta", "69: phases.restock.initialMoves[2].arguments.entity.path[0]"),
    ],
)
def test_a_misspelt_word_gets_its_place_and_the_right_word(path, right, wrong, where):
    [error] = errors_in(replaced(path, f'"{right}"', f'"{wrong}"'))
    assert error.startswith(f"g.json:{where}: ")
    assert error.endswith(f'Did you mean "{right}"?')


def test_all_of_a_file_s_mistakes_come_together_in_order():
    spoilt = replaced(
        MARKET,
        *('"maxPlayers": 4', '"maxPlayers": "4"'),
        *('"target": "cart" }', '"target": "carts", }'),
        *('"next": "trade"', '"next": "trading"'),
        *("rung or left", "rung or lift"),
        *('"minMoves": 2,', '"activePlayers": {"all": "bids"}, "stages": {"bid": {}},'),
        *("sum(worths)", "summ(worths)"),
    )
    hints = ["whole number", "trailing comma", '"cart"?', '"trade"?', '"left"?', '"bid"?', '"sum"?']
    errors = errors_in(spoilt)
    assert [hint in error for hint, error in zip(hints, errors, strict=True)] == [True] * len(hints)


def test_what_play_would_ignore_is_refused_unless_the_file_says_not_to_check():
    game = ending([{"name": "heron"}, {"player": 0}], colour="green") | {"$schema": "s.json", "author": "A"}
    assert sorted(error.split(": ")[1] for error in errors_in(game)) == [
        "endIf[0].colour",
        "endIf[0].conditions[0].name",
        "endIf[0].conditions[1].player",
    ]
    assert read(json.dumps(game | {"checkSpelling": False}).encode()).end_if


def test_placing_an_undeclared_entity_is_an_error():
    [error] = errors_in(content(POND) | {"sharedBoard": [{"name": "lake"}]})
    assert 'sharedBoard[0].name: unknown entity "lake"' in error


def test_a_choice_in_an_automatic_move_is_refused():
    game = content(POND)
    [error] = errors_in(game | {"initialMoves": [game["moves"]["land"]]})
    assert "initialMoves[0].arguments.destination.playerChoice: no player chooses here" in error


def test_a_move_needs_a_name():
    assert errors_in(replaced(POND, '"land"', '""')) == [
        'g.json:10: moves[""]: this needs a name that is not empty.'
    ]


def test_an_attribute_may_be_called_type():
    game = ending({"type": "toad"})
    game["entities"][1]["type"] = "toad"
    assert read(json.dumps(game).encode()).end_if[0].conditions[0].matcher.fields["type"].value == "toad"


def grid(side, **more):
    return {"name": "pond", "entityType": "Grid", "width": side, "height": side, **more}


def loop(move):
    return {"moveType": "ForEach", "arguments": {"targets": list(range(101))}, "move": move}


FILL = {
    "moveType": "PlaceNew",
    "matchMultiple": True,
    "count": 10_000,
    "entity": {"conditions": {"name": "frog"}},
    "arguments": {"destination": {"conditions": []}},
}


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ({"entities": [grid(10**9)]}, "limit of 10,000"),
        ({"entities": [grid(2) | {"width": 0}]}, "whole number from 1"),
        ({"entities": [{"entityType": "Grid", "width": 2}]}, '"height" is missing'),
        ({"entities": [grid(80, perPlayer=True)]}, "more than 10,000 entities"),
        (
            {"entities": [grid(80, count=2)], "sharedBoard": [{"name": "pond"}] * 2},
            "more than 10,000 entities",
        ),
        ({"entities": [{"name": "frog", "count": "Infinity"}], "initialMoves": [FILL]}, "more than 10,000"),
        ({"entities": [{"perPlayer": True, "variants": [{}] * 400}], "maxPlayers": 30}, "10,000 kinds"),
        ({"entities": [{"count": 10**12}]}, "up to 1,000,000"),
        ({"moves": {f"m{n}": {"moveType": "Pass"} for n in range(501)}}, "more than 500 moves"),
        ({"initialMoves": [loop(loop(loop({"moveType": "Pass"})))]}, "more than 1,000,000 times"),
        ({"numPlayers": 10**6}, "at most 32"),
        ({"minPlayers": 0}, "at least 1"),
        ({"minPlayers": 4, "maxPlayers": 3}, "more than maxPlayers"),
    ],
)
def test_an_impossible_size_is_refused(game, words):
    [error] = errors_in(game)
    assert words in error


def test_conditions_may_nest_up_to_the_limit():
    condition = {"conditionType": "Always"}
    for _ in range(96):
        condition = {"conditionType": "Not", "conditions": condition}
    assert (
        sum(
            isinstance(node, model.Not)
            for node in read(json.dumps(ending(condition)).encode()).end_if[0].walk()
        )
        == 96
    )
    assert "100 levels" in errors_in(ending([condition]))[0]


def test_an_error_shows_names_as_text_and_survives_pickling():
    with pytest.raises(GameFileError) as caught:
        read(json.dumps({"moves": {f"\x1b[2J\n{n}": {"moveType": "\x9b1m"} for n in range(100)}}).encode())
    lines = str(pickle.loads(pickle.dumps(caught.value))).split("\n")
    assert all(line.isprintable() for line in lines)
    assert lines[-1] == "There are 70 more problems."


def test_a_mutated_game_is_read_or_refused_with_lines():
    dice, games, refused = random.Random(3), [content(path) for path in GAMES], 0
    for _ in range(400):
        try:
            read(json.dumps(mutated(dice.choice(games), dice), indent=1).encode())
        except GameFileError as error:
            assert error.problems
            assert all(problem.line for problem in error.problems)
            refused += 1
    assert 100 < refused < 350
