"""The game's page in the docs: the command that it names lists the cards, and its example runs."""

import re
from pathlib import Path

import pytest

import playtable
from playtable.cli.output.listings import show_cards
from playtable.engine.components import components_of_game
from playtable.games.shapes_and_tiles import box
from playtable.games.shapes_and_tiles.display import ruling_of
from tests.games.shapes_and_tiles.positions import Case, legal

PAGE = Path(__file__).parents[3] / "docs" / "games" / "shapes-and-tiles.md"


def section(heading):
    return PAGE.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]


def test_every_card_is_listed_with_the_text_that_players_see_and_the_numbers_that_can_be_varied(capsys):
    game = playtable.load("shapes-and-tiles", options={"numbers.ash.points": 3}, engine="interpreted")
    show_cards(components_of_game(game))
    listed = " ".join(capsys.readouterr().out.split())
    assert re.findall(r"(Tiles|Powers|Bonuses): (\d+)", listed) == [
        ("Tiles", "39"),
        ("Bonuses", "9"),
        ("Powers", "14"),
    ]
    for cls in (*box.TILES, *box.POWERS, *box.BONUSES):
        card = cls(points=3) if cls.key() == "ash" else cls()
        ruler = f"slots {card.slots}, ruler {ruling_of(card)} " if cls in box.TILES else ""
        notes = f" Notes: {', '.join(cls.printed_numbers())}" if cls.printed_numbers() else ""
        assert f"{ruler}{card.text}{notes}" in listed


@pytest.fixture(scope="module")
def lighthouse(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "lighthouse.py"
    path.write_text(re.search(r"```python\n(.*?)```", section("Add a tile"), re.DOTALL)[1], encoding="utf-8")
    return str(path)


def test_the_new_tile_scores_as_its_text_says(lighthouse):
    position = "5=lighthouse[TC] 2[c] 4[C] 8[Cc] 1[C] lighthouse.points=7"
    outcome = "score[14/0] round=2 banks[CCSSTT/ccsstt]"
    Case(position, "pass, blue pass", outcome, then="red").check(game=lighthouse)


def test_the_new_tile_is_drawn_and_plays_in_each_engine(lighthouse, engine):
    game = playtable.load(lighthouse, engine=engine)
    state = next(
        state
        for state in (game.start(seed=seed) for seed in range(100))
        if state.rules.board.sites[4].tile.key() == "lighthouse"
    )
    for action in ("place triangle 5", "pass", "place circle 5", "place square 2", "pass"):
        state.apply(action)
    assert "Lighthouse: red +2" in str(state.log())
    assert "place circle 5" in legal(state)
