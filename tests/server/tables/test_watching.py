"""`serve --watch`: the open table follows the files as they are saved."""

import pytest

import playtable
from tests.server.serving import Server

RULES = """
from collections.abc import Sequence
from dataclasses import dataclass

from goals import GOAL
from playtable.rules import Game, Secret, Sheet, move


@dataclass(frozen=True)
class Card:
    name: str
    points: int


class Climb(Game):
    def __init__(self, cards: Sequence[Card] = Sheet("cards.csv", Card)) -> None:
        self.cards = cards
        self.total = 0
        self.charms = [Secret(self, range(7000, 7100), seen_by=seat) for seat in self.seats]

    def setup(self) -> None:
        for charm in self.charms:
            charm.roll()

    @move(over={"place": range(2)})
    def take(self, place: int) -> None:
        self.total += self.cards[place].points
        self.log(f"Total {self.total}.")
        if self.total >= GOAL:
            self.finish(winner=self.current)

    @move
    def throw(self) -> None:
        self.log(f"Rolled {self.roll(1_000_000)}.")
"""
FILES = {"climb.py": RULES, "goals.py": "GOAL = 50\n", "cards.csv": "name,points\nLow,1\nHigh,5\n"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("climb")


@pytest.fixture(scope="module")
def watching(folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with Server(folder, folder / "climb.py", watch=True) as server:
        yield server


@pytest.fixture
def designer(watching, folder):
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with watching.visitor() as visitor:
        yield visitor


@pytest.fixture
def page(designer):
    """After three actions, which make a total of 11."""
    page = designer.connect(table := designer.open("climb", seats=["person", "person"]))
    page.table = table
    for action in ("take 1", "take 0", "take 1"):
        page.move(action)
    return page


def lines_of(page):
    return [entry["text"] for entry in page.log if "text" in entry]


def test_saving_cards_replays_the_table_under_them_and_keeps_the_old_record(page, designer, folder):
    (folder / "cards.csv").write_text("name,points\nLow,2\nHigh,9\n")
    frame = page.until(lambda frame: frame["notice"] and frame["version"] == 4)
    assert lines_of(page) == ["Total 9.", "Total 11.", "Total 20."]
    old = playtable.replay(designer.http.get(frame["record"]).json(), engine="interpreted")
    assert old.rules.total == 11
    page.move("take 0")
    assert (lines_of(page)[-1], page.frame["notice"]) == ("Total 22.", None)


def actions_in(designer, address):
    return [action for _, action in designer.http.get(address).json()["actions"]]


@pytest.mark.parametrize(
    ("name", "text", "told", "kind"),
    [
        ("goals.py", "GOAL = 6\n", "would be over after 2 of its 3 actions", "waiting"),
        ("goals.py", "GOAL = 11\n", "would be over after 3 of its 3 actions", "waiting"),
        (
            "climb.py",
            RULES.replace("range(2)", "range(1, 2)"),
            'action 2 of 3, "take 0" by Player 2',
            "waiting",
        ),
        ("climb.py", RULES.replace("].points", "].pionts"), "pionts", "error"),
    ],
    ids=["ends-sooner", "ends-now", "illegal", "misspelt"],
)
def test_an_edit_that_would_cut_the_game_short_makes_it_wait(page, designer, folder, name, text, told, kind):
    (folder / name).write_text(text)
    frame = page.until(lambda frame: told in (frame["notice"] or ""))
    assert (frame["step"], frame["result"], frame["notice_kind"]) == (3, None, kind)
    assert page.refusal("move", action="throw") == "rules"
    assert actions_in(designer, frame["record"]) == ["take 1", "take 0", "take 1"]
    (folder / name).write_text(FILES[name])
    page.until(lambda frame: not frame["blocked"])
    page.move("take 0")
    assert lines_of(page) == ["Total 5.", "Total 6.", "Total 11.", "Total 12."]


def test_a_waiting_table_can_be_tried_under_the_new_rules_at_another(page, designer, folder):
    (folder / "climb.py").write_text(RULES.replace("range(2)", "range(1, 2)"))
    step = page.until(lambda frame: frame["blocked"])["playable"]
    branch = designer.connect({"socket": page.do("rewind", step=step)["url"] + "/socket"})
    branch.move("take 1")
    assert lines_of(branch) == ["Total 5.", "Total 10."]
    (folder / "climb.py").write_text(RULES)
    assert page.until(lambda frame: not frame["blocked"])["step"] == 3


def test_a_finished_game_keeps_its_result_through_edits_and_rewinds(page, designer, folder):
    while not page.frame["result"]:
        page.move("take 1")
    result, record = page.frame["result"], designer.http.get(page.frame["record"]).json()
    (folder / "climb.py").write_text(RULES.replace("winner=self.current", "winner=1 - self.current"))
    assert page.until(lambda frame: frame["notice"])["result"]["winners"] == result["winners"]
    (folder / "climb.py").write_text(RULES)
    assert page.until(lambda frame: not frame["notice"])["result"] == result
    assert page.do("rewind", step=2)["url"] != page.table["url"]
    assert designer.http.get(page.look()["record"]).json() == record


def test_the_record_on_offer_is_the_longest_that_the_table_has_had(page, designer, folder):
    page.do("rewind", step=1)
    for points in (2, 3):
        version = page.frame["version"]
        (folder / "cards.csv").write_text(f"name,points\nLow,{points}\nHigh,5\n")
        frame = page.until(lambda frame, version=version: frame["version"] > version)
    assert (frame["step"], len(actions_in(designer, frame["record"]))) == (1, 3)


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [("climb.py", RULES + "def (", "SyntaxError"), ("cards.csv", "name,points\nLow,few\n", "few")],
    ids=["rules", "cards"],
)
def test_an_error_shows_in_the_page_until_it_is_mended(page, folder, name, text, told):
    (folder / name).write_text(text)
    frame = page.until(lambda frame: told in (frame["notice"] or ""))
    assert name in frame["notice"] and frame["picture"] and frame["fault"] is None
    assert page.refusal("move", action="take 0") == "rules"
    (folder / name).write_text(FILES[name])
    page.until(lambda frame: frame["notice"] is None)
    page.move("take 0")
    assert lines_of(page)[-1] == "Total 12."


def test_mending_a_fault_sets_the_table_going_again(page, folder):
    (folder / "climb.py").write_text(RULES.replace("self.roll(1_000_000)", "1 // 0"))
    page.until(lambda frame: frame["version"] == 4)
    assert page.refusal("move", action="throw") == "fault"
    (folder / "climb.py").write_text(RULES)
    page.until(lambda frame: frame["version"] == 5)
    page.move("throw")


def test_a_rewind_repeats_the_outcome_of_chance(page):
    page.move("throw")
    rolled = lines_of(page)[-1]
    assert page.look(step=1)["shown"] == 1
    page.do("rewind", step=3)
    assert rolled not in lines_of(page)
    page.look()
    page.move("throw")
    assert lines_of(page)[-1] == rolled


def test_the_designer_sees_through_every_seat_but_plays_only_their_own(designer):
    page = designer.connect(designer.open("climb", seats=["person", "invited"]))
    own, other = page.frame["picture"], page.look(seat=1)
    assert (other["seat"], other["mine"], other["watching"]) == (1, [0, 1], True)
    assert other["picture"] != own
    assert page.refusal("move", action="take 0") == "forbidden"


def test_a_browser_cannot_name_a_file_for_a_sheet(designer, folder):
    assert "option.cards" not in designer.http.get("/games/climb").text
    response = designer.http.post(
        "/api/tables", json={"game": "climb", "options": {" Cards": str(folder / "cards.csv")}}
    )
    assert "names a file" in response.json()["reason"]
