"""Rules that draw on other files: an edit to any of them shows at the next load, and records outlive it."""

import builtins
import json
import pickle

import pytest

import playtable
from playtable.engine.loading.rules_version import digest_of, files_of
from tests.engine.shop import FILES, edit, write_shop

EDITS = [
    ("wares.csv", "Salt,2", "Salt,4"),
    ("shop_parts.py", "TAX = 1", "TAX =-1"),
    ("data/bonus.json", "1", "3"),
]


def load(path, options=None, engine="interpreted"):
    return playtable.load(path, options=options, engine=engine)


def bought(game, ware="salt"):
    state = game.start(seed=1)
    state.apply(f"buy {ware}")
    return state


def points(game, ware="salt"):
    return bought(game, ware).result.scores[0]


@pytest.mark.parametrize(("file", "old", "new"), EDITS)
def test_an_edit_shows_at_the_next_load(tmp_path, file, old, new):
    rules = write_shop(tmp_path)
    before = load(rules)
    assert load(rules)._build is before._build
    edit(tmp_path / file, old, new)
    after = load(rules)
    assert (points(before), points(after)) == (2, 4)
    assert digest_of(before) != digest_of(after)


def test_an_edited_card_is_played_without_compiling_again(tmp_path):
    pytest.importorskip("llvmlite")
    rules = write_shop(tmp_path)
    assert points(load(rules, engine="compiled")) == 2
    edit(tmp_path / "wares.csv", "Salt,2", "Salt,4")
    assert points(playtable.load(rules, engine="compiled", on_compile=pytest.fail)) == 4


def test_a_mistake_in_a_neighbour_can_be_mended(tmp_path):
    rules = write_shop(tmp_path)
    load(rules)
    edit(tmp_path / "shop_parts.py", "TAX = 1", "TAX = one")
    with pytest.raises(playtable.RulesFault, match=r"shop_parts\.py:5: NameError"):
        load(rules)
    edit(tmp_path / "shop_parts.py", "TAX = one", "TAX = 0")
    assert points(load(rules)) == 3


def test_two_versions_each_have_their_own_neighbours(tmp_path, monkeypatch):
    first, second = write_shop(tmp_path / "one"), write_shop(tmp_path / "two")
    monkeypatch.syspath_prepend(first.parent)
    assert digest_of(load(first)) == digest_of(load(write_shop(tmp_path / "copy")))
    edit(second.with_name("shop_parts.py"), "TAX = 1", "TAX = 2")
    assert [points(load(rules)) for rules in (first, second, first)] == [2, 1, 2]
    assert points(load(first, {"wares.salt.points": 7})) == 7


def test_a_games_files_do_not_depend_on_what_has_been_imported(tmp_path):
    rules = write_shop(tmp_path)
    (tmp_path / "__init__.py").touch()
    (tmp_path / "shop_extras.py").touch()
    edit(rules, "WARES =", "def later():\n    import shop_extras\n\nWARES =")
    assert {"__init__.py", "shop_extras.py"} <= {file.name for file in files_of(load(rules))}


def test_a_game_knows_its_files(tmp_path):
    usual = builtins.open
    assert set(files_of(load(write_shop(tmp_path)))) == {tmp_path.resolve() / name for name in FILES}
    assert builtins.open is usual
    assert [file.name for file in files_of(load("connect-four"))] == ["connect_four.py"]


@pytest.mark.parametrize(
    "options",
    [
        {"wares.St. Anne's Silk.points": "9"},
        {"WARES.st-annes-silk.Points": 9},
        {"wares": {"st. anne's silk": {"points": 9}}},
        {"wares": [{"name": "St. Anne's Silk", "points": 9}]},
        {"wares": "other.tsv"},
        {"wares.salt.kind": "Cloth", "wares": "other.tsv"},
    ],
)
def test_an_option_sets_a_cell_or_the_whole_sheet(tmp_path, options):
    rules = write_shop(tmp_path)
    (tmp_path / "other.tsv").write_text("name\tpoints\nSt. Anne's Silk\t9\nSalt\t1\n")
    game = load(rules, options)
    assert points(game, "st.-anne's-silk") == points(pickle.loads(pickle.dumps(game)), "st.-anne's-silk") == 9
    assert points(load(rules), "st.-anne's-silk") == 5


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("wares.slat.points", 1, 'wares.csv has no row "slat". Did you mean "salt"?'),
        ("wares.salt.pints", 1, 'a Ware has no field "pints". Did you mean "points"?'),
        ("wares.salt.points", "many", '"wares.salt.points": "many" is not a whole number.'),
        ("wares.salt", 1, "needs a row and a column, as in wares.salt.kind."),
        ("wares", 3, "takes a spreadsheet"),
    ],
)
def test_a_bad_setting_is_explained(tmp_path, key, value, message):
    with pytest.raises(playtable.UsageError) as caught:
        load(write_shop(tmp_path), {key: value})
    assert message in str(caught.value)


def test_a_record_replays_with_the_cards_that_it_was_played_with(tmp_path):
    rules = write_shop(tmp_path)
    record = json.loads(json.dumps(bought(load(rules, {"wares.salt.points": 3})).record()))
    (tmp_path / "wares.csv").unlink()
    assert playtable.replay(record, engine="interpreted").result.scores[0] == 3
    edit(tmp_path / "shop_parts.py", "    points: int\n", "    points: int\n    weight: int\n")
    with pytest.raises(playtable.RecordError, match="row 1: it has no `weight`"):
        playtable.replay(record, engine="interpreted")
