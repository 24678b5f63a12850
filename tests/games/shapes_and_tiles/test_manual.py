"""The game's page in the docs: its tables are the code's texts, and its example runs."""

import re
from pathlib import Path

import pytest

import playtable
from playtable.games.shapes_and_tiles import box
from playtable.games.shapes_and_tiles.display import accepted_by, ruling_of
from tests.games.shapes_and_tiles.positions import Case, legal

PAGE = Path(__file__).parents[3] / "docs" / "games" / "shapes-and-tiles.md"


def row(card, *middle):
    numbers = [f"`{name}`" for name in card.printed_numbers() if name not in ("slots", "to_rule")]
    return f"| {' | '.join([card.title(), *map(str, middle), card.text, ', '.join(numbers)])} |"


TABLES = {
    "Tiles": [row(tile, tile.slots, ruling_of(tile)) for tile in (cls() for cls in box.TILES)],
    "Powers": [row(power, power.slots, accepted_by(power)) for power in (cls() for cls in box.POWERS)],
    "Bonuses": [row(cls()) for cls in box.BONUSES],
}


def section(heading):
    return PAGE.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize("heading", TABLES)
def test_the_page_lists_the_texts_that_players_see(heading):
    rows = [line for line in section(heading).splitlines() if line.startswith("|")]
    assert rows[2:] == TABLES[heading]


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
