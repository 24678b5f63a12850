"""Games with no drawing, played to the end by clicking, in a laptop's window and a phone's by turns."""

import csv
import random
import shutil
from pathlib import Path

import pytest

from tests.server.serving import Server
from tests.shared import PROTOTYPES, needs_shared

pytestmark = needs_shared

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 664}
LEGIBILITY, MARKED = (
    Path(__file__).with_name(name).read_text(encoding="utf-8").partition("\n")[2]
    for name in ("legibility.js", "marked.js")
)
BARGES = Path(__file__).parents[2] / "examples/barges/barges.py"
OTHERS = ["tidewater/tidewater.py", "skirmish/skirmish.py", "shires.py", "caravan.py"]
# Seats, options, the actions that end a game soonest, and words that the first position must show.
GAMES = {
    "guilds": (3, {}, "^play |^buy (?!copper|debt)", "you may reveal this to be unaffected"),
    "tidewater": (4, {"rounds": 3}, "^send (yard|slipway)", "Makes 2 fish each round"),
    "granary-raid": (2, {"rounds": 4}, "^attack|^march", "Slingers"),
    "shires": (5, {}, "^place", "Spare"),
    "caravan": (5, {}, "^vote yes", "Leader"),
    "barges": (4, {"barges": 7}, "^claim", "Kingsweir"),
}


@pytest.fixture(scope="module")
def prototypes(browser, tmp_path_factory):
    """A server of the six. Guilds has its own rules and cards, but only two copies of each Action."""
    folder = tmp_path_factory.mktemp("prototypes")
    with (PROTOTYPES / "cards.csv").open(encoding="utf-8") as sheet:
        rows = [[row[0], "2", *row[2:]] if "Action" in row[3] else row for row in csv.reader(sheet)]
    with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows(rows)
    guilds = shutil.copy(PROTOTYPES / "guilds.py", folder)
    with Server(folder, guilds, BARGES, *(PROTOTYPES / name for name in OTHERS), seeds=[1]) as server:
        yield server


def resize(ann, size):
    """Change the window, and wait for the picture that is drawn for it."""
    if ann.page.viewport_size != size:
        ann.page.set_viewport_size(size)
        ann.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        ann.settle()


def faults(ann):
    return ann.page.evaluate(LEGIBILITY, ann.page.viewport_size == PHONE)


def click_something(ann, wanted, rng):
    point = ann.page.evaluate(MARKED, [wanted, rng.random()])
    assert point is not None, "Nothing that is marked can be reached."
    ann.pause()
    ann.page.mouse.click(*point)
    ann.settle()


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_to_its_end_with_all_its_text_legible(person, prototypes, game):
    seats, options, wanted, words = GAMES[game]
    ann, rng = person(size=(1280, 800), at=prototypes), random.Random(1)
    ann.open(game, ["person", *["bot:random"] * (seats - 1)], options=options)
    assert words in ann.stage.text_content()
    for clicks in range(150):
        resize(ann, PHONE if clicks // 4 % 2 else LAPTOP)
        is_playing = ann.await_turn()
        assert faults(ann) == [], f"after {clicks} clicks, at {ann.page.viewport_size}"
        if not is_playing:
            break
        click_something(ann, wanted, rng)
    assert ann.status.get_attribute("class") == "over" and clicks > 4
    resize(ann, LAPTOP)
    assert faults(ann) == []


def test_a_phone_opens_the_tab_in_use_and_the_check_finds_text_that_does_not_fit(person, prototypes):
    ann = person(phone=True, size=(390, 664), at=prototypes)
    ann.open("guilds", ["person", "bot:random"])
    copper = ann.stage.get_by_role("button", name="Copper, Treasure")
    assert ann.stage.get_by_role("radio", name="Hand").is_checked()
    ann.press(ann.button("Play treasures"))
    assert ann.stage.get_by_role("radio", name="Supply").is_checked() and copper.is_visible()
    ann.stage.get_by_role("radio", name="Players").tap()
    assert not copper.is_visible() and ann.stage.get_by_role("img", name="5 face down").first.is_visible()
    ann.stage.get_by_role("radio", name="Supply").tap()
    copper.evaluate("(card) => { card.style.width = '50px'; card.style.justifySelf = 'start' }")
    assert "broken: Copper" in faults(ann) and "scrolls: pt-column pt-page" in ann.page.evaluate(
        LEGIBILITY, False
    )
