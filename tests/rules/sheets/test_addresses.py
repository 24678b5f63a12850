"""A sheet may be published on the web, and only the host may say where."""

import json
import time
from dataclasses import dataclass

import pytest

import playtable
from playtable import PlaytableError, UsageError
from playtable.cli.loading import Setup
from playtable.rules import Sheet
from playtable.rules.sheets import addresses
from tests.publishing import publishing

CSV = "Name,Cost\nMule,3\nInn,5\n"
RULES = """
from dataclasses import dataclass
from playtable.rules import Game, Sheet, move

@dataclass(frozen=True)
class Card:
    name: str
    cost: int

class Market(Game):
    def __init__(self, cards=Sheet({address!r}, Card), motto: str = ""):
        self.cards, self.motto = cards, motto

    @move(legal=lambda game: game.cards)
    def buy(self, card: Card):
        self.finish(scores=[card.cost, 0])
"""


@dataclass(frozen=True)
class Card:
    name: str
    cost: int


def drip(request):
    request.answer(200, Content_Length=1000)
    for _ in range(20):
        time.sleep(0.05)
        request.wfile.write(b"x")


PAGES = {
    "/pub?output=csv": CSV,
    "/moved": lambda request: request.answer(307, Location="/pub?output=csv"),
    "/k%C3%A4rtchen%202.csv": CSV,
    "/kept": lambda request: request.answer(200, CSV, Cache_Control="private, max-age=300"),
    "/sign-in": "\n<!DOCTYPE html><title>Sign in</title>",
    "/private": lambda request: request.answer(401),
    "/down": lambda request: request.answer(503),
    "/loop": lambda request: request.answer(302, Location="/loop"),
    "/local": lambda request: request.answer(302, Location=f"file://{__file__}"),
    "/huge": lambda request: request.answer(200, CSV, Content_Length=10**9),
    "/cut": lambda request: request.answer(200, CSV, Content_Length=100),
    "/slow": drip,
    "/typo": "Name,Cost\nMule,three\n",
}


@pytest.fixture(scope="module")
def web():
    with publishing(PAGES) as server:
        yield server


@pytest.mark.parametrize("path", ["/pub?output=csv", "/moved", "/kärtchen 2.csv"])
def test_a_published_sheet_gives_its_cards(web, path):
    assert list(Sheet(web.url + path, Card)) == [Card("Mule", 3), Card("Inn", 5)]


def test_an_answer_is_used_again_only_if_its_server_allows(web):
    assert len(sheet := Sheet(web.url + "/kept", Card)) == 2 and sheet[0].cost == 3
    assert web.asked.count("/kept") == 1


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/sign-in", "gives a web page.*Publish to web"),
        ("/private", r"it is private \(HTTP 401\)"),
        ("/gone", "nothing at that address"),
        ("/down", "HTTP 503"),
        ("/loop", "redirects without end"),
        ("/local", "other than a web address"),
        ("/huge", "limit of 20 MB"),
        ("/cut", "closed before all"),
        ("/slow", "did not arrive within"),
        ("/typo", r'row 2, column B \(cost\): "three"'),
    ],
)
def test_a_bad_answer_is_a_short_error(web, path, message, monkeypatch):
    monkeypatch.setattr(addresses, "MOST_SECONDS", 0.2 if path == "/slow" else 15)
    with pytest.raises(UsageError, match=f"^{web.url}{path}.*{message}"):
        list(Sheet(web.url + path, Card))


@pytest.mark.parametrize(
    ("page", "download"),
    [
        ("/d/1a-B/edit?gid=7#gid=7", "/d/1a-B/export?format=csv&gid=7"),
        ("/d/1a-B/edit?usp=sharing", "/d/1a-B/export?format=csv"),
        ("/d/e/2PACX-x/pubhtml", "/d/e/2PACX-x/pub?output=csv"),
        ("/d/e/2PACX-x/pub?gid=0&single=true&output=csv", "/d/e/2PACX-x/pub?gid=0&single=true&output=csv"),
    ],
)
def test_a_google_sheet_s_page_stands_for_its_csv(page, download):
    google = "https://docs.google.com/spreadsheets"
    assert addresses.as_download(google + page) == google + download


def test_a_record_replays_after_the_sheet_has_changed_or_gone(tmp_path):
    pages, rules = {"/cards.csv": CSV}, tmp_path / "market.py"
    with publishing(pages) as web:
        rules.write_text(RULES.format(address=web.url + "/cards.csv"))
        state = playtable.load(rules, engine="interpreted").start()
        state.apply("buy inn")
        pages["/cards.csv"] = "Name,Cost\nMule,4\n"
        assert playtable.load(rules, engine="interpreted").options["cards"][0].cost == 4
        web.asked.clear()
        assert playtable.replay(json.loads(json.dumps(state.record()))).result.scores == (5, 0)
        assert not web.asked
        pages.clear()
        with pytest.raises(UsageError, match="nothing at that address"):
            playtable.load(rules, engine="interpreted")


def test_only_the_command_line_may_give_an_address_as_an_option(web, tmp_path):
    rules, address = tmp_path / "market.py", web.url + "/pub?output=csv"
    rules.write_text(RULES.format(address="cards.csv"))
    game = Setup(None, [f"cards={address}", f"motto={address}"], "interpreted").load(str(rules))
    assert len(game.options["cards"]) == 2 and type(game.options["motto"]) is str

    web.asked.clear()
    record = game.start().record() | {"options": {"cards": address}}
    with pytest.raises(UsageError, match="only the rules or the command line"):
        playtable.load(rules, options={"cards": address})
    with pytest.raises(PlaytableError, match="only the rules or the command line"):
        list(Setup(None, None, "interpreted").follow(record, rules, None))
    assert not web.asked
