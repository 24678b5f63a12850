"""A JSON game's variants may come from a sheet in its own folder."""

import json
import re
from pathlib import Path

import pytest

import playtable
from playtable import PlaytableError
from playtable.bagel.reading import read
from playtable.engine.loading.rules_version import digest_of
from tests.publishing import publishing

SAMPLES = Path(__file__).with_name("samples")
ROWS = [(suit, rank) for suit in ("moon", "star", "sun") for rank in range(1, 6)]
CARDS = "Suit;Rank\n" + "".join(f"{suit};{rank}\n" for suit, rank in ROWS)


def high_card_from(variants):
    rules = json.loads((SAMPLES / "high-card.json").read_text())
    rules["entities"][-1]["variants"] = variants
    return json.dumps(rules)


@pytest.fixture
def write(tmp_path):
    def write(variants="cards.csv", cards=CARDS):
        (tmp_path / "game").mkdir(exist_ok=True)
        (tmp_path / "game/cards.csv").write_text(cards)
        (tmp_path / "game/high-card.json").write_text(high_card_from(variants))
        return tmp_path / "game/high-card.json"

    return write


def test_a_game_from_a_sheet_plays_as_one_with_its_variants_written_out_and_follows_an_edit(write):
    games = [playtable.load(file, engine="interpreted") for file in (write(), SAMPLES / "high-card.json")]
    ours, theirs = (game.start(seed=4) for game in games)
    while theirs.result is None:
        assert ours.view(0) == theirs.view(0)
        for state in (ours, theirs):
            state.apply(state.legal_actions()[-1])
    assert ours.result == theirs.result
    edited = playtable.load(write(cards=CARDS.replace("sun;5", "sun;9")), engine="interpreted")
    assert digest_of(edited) != digest_of(games[0])


def test_columns_become_properties(write):
    cards = 'Name,Suit,Rank,Qty,Victory Points (VP),Cost,Rare\nOwl,moon,1,3,"0,5",X,TRUE\n7,sun,2,,,2,FALSE\n'
    definition = read(write({"sheet": "cards.csv", "text": ["cost"]}, cards)).entities[-1]
    rules = [variant.rule for variant in definition.variants]
    assert [rule.pop("$row") for rule in rules] == ["Owl", "7"]
    assert rules == [
        {
            "title": "Owl",
            "suit": "moon",
            "rank": 1,
            "count": 3,
            "victoryPoints": 0.5,
            "cost": "X",
            "rare": True,
        },
        {"title": "7", "suit": "sun", "rank": 2, "cost": "2", "rare": False},
    ]


@pytest.mark.parametrize(
    ("variants", "cards", "message"),
    [
        ("cards.csv", CARDS.replace("sun;4", "sun;for"), r'row 15, column B \(Rank\): "for" is not a number'),
        ("card.csv", CARDS, 'no such file. Did you mean "cards.csv"'),
        ({"sheet": "cards.csv", "tabs": "A"}, CARDS, 'unknown key "tabs"'),
        ({"sheet": 3}, CARDS, '"sheet" takes text'),
    ],
    ids=["cell", "file", "key", "type"],
)
def test_a_mistake_names_its_place_in_the_game_and_in_the_sheet(write, variants, cards, message):
    with pytest.raises(PlaytableError, match=rf"high-card.json:1: entities\[5\].variants: .*{message}"):
        playtable.load(write(variants, cards))


@pytest.mark.parametrize(
    "name",
    [
        "../other.csv",
        "..\\other.csv",
        "{folder}/other.csv",
        "link.csv",
        "up/other.csv",
        "C:other.csv",
        "{web}",
    ],
)
def test_a_sheet_outside_the_game_s_folder_is_refused(write, tmp_path, name):
    (tmp_path / "other.csv").write_text(CARDS)
    with publishing({"/cards.csv": CARDS}) as web:
        file = write(name.format(folder=tmp_path, web=web.url + "/cards.csv"))
        (file.parent / "link.csv").symlink_to(tmp_path / "other.csv")
        (file.parent / "up").symlink_to(tmp_path)
        with pytest.raises(PlaytableError, match="is not a file in the game's own folder"):
            playtable.load(file)
        assert not web.asked


def test_a_named_row_is_written_by_its_name(write):
    cards = "Name,Suit,Rank,Copies\nOwl,moon,1,3\nOwl,moon,2,3\n"
    state = playtable.load(write(cards=cards), engine="interpreted").start(seed=1)
    assert all(re.match(r"play\(card\[Owl\](~2)?[#@]", str(action)) for action in state.legal_actions())
    assert "Owl" in state.sentence(state.legal_actions()[0])


def test_all_copies_cannot_be_given_a_count(tmp_path):
    game = (
        (Path(__file__).parents[2] / "examples/jumble/jumble.json").read_text().replace('"wares.csv"', "[{}]")
    )
    (tmp_path / "game.json").write_text(game.replace('"allCopies": true', '"allCopies": true, "count": 2'))
    with pytest.raises(PlaytableError, match=r'initialMoves\[0\].allCopies: it needs .* no "count"'):
        playtable.load(tmp_path / "game.json")
