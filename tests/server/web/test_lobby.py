"""The lobby's pages and forms, without a browser."""

import html
import json
import re

import pytest

from playtable.server.workers import caps
from playtable.server.workers.describing import describe
from tests.bagel.files import POND, content


def table_from(response):
    assert response.status_code == 303, response.text
    return {"socket": response.headers["location"] + "/socket"}


def error_in(response):
    return html.unescape(re.search('role="alert">(.*?)</p>', response.text, re.DOTALL)[1])


def test_the_lobby_lists_each_game_with_its_picture_and_words(ann):
    lobby = ann.http.get("/").text
    assert re.findall('data-game="(.*?)"', lobby) == [
        "count",
        "bids",
        "guess",
        "trouble",
        "together",
        "hearts",
        "tic-tac-toe",
    ]
    assert "Take turns to add 1 or 2." in lobby and "2\u20134 players" in lobby
    assert "Whoever reaches the goal wins." in ann.http.get("/games/count").text
    assert ann.http.get("/games/hearts/cover.svg").text.startswith("<svg")


@pytest.mark.parametrize(
    ("quick", "seats"), [("bot", ["person", "bot", "bot"]), ("friend", ["person", "open", "bot"])]
)
def test_one_click_opens_a_table(ann, quick, seats):
    frame = ann.connect(table_from(ann.http.post("/games/bids", data={"quick": quick}))).frame
    assert ["open" if seat["open"] else seat["kind"] for seat in frame["seats"]] == seats
    assert (frame["invitation"] is not None) == (quick == "friend")


def test_an_option_offers_the_choices_of_the_games_own_class(tmp_path, monkeypatch):
    monkeypatch.setattr(caps, "allow", lambda seconds=None: None)
    (tmp_path / "few.py").write_text(
        "from playtable.games.shapes_and_tiles import ShapesAndTiles, box\n"
        "class Few(ShapesAndTiles):\n"
        "    power_classes = box.POWERS[:4]\n"
    )
    fields = {field["name"]: field for field in describe(f"{tmp_path / 'few.py'}:Few")["fields"]}
    assert [choice["value"] for choice in fields["powers"]["choices"]] == [
        "well",
        "garden",
        "quarry",
        "forge",
    ]
    assert [fields[name]["most"] for name in ("tiles", "powers", "bonuses")] == [9, 3, 6]


def test_a_form_sets_seats_options_and_timer(ann):
    form = {
        "name": "Ann",
        "players": "3",
        "seat.1": "person",
        "seat.2": "bot:hard",
        "seat.3": "invited",
        "timer": "300",
    }
    page = ann.connect(
        table_from(ann.http.post("/games/count", data=form | {"option.goal": " 1 ", "option.loud": "on"}))
    )
    assert [seat["name"] for seat in page.frame["seats"]] == ["Ann", "Player 2", "Hard bot"]
    assert 0 < page.frame["seconds_left"] <= page.frame["turn_seconds"] == 300
    assert ann.http.get(page.play_out()["record"]).json()["options"] == {"goal": 1, "loud": True}


@pytest.mark.parametrize(
    ("field", "typed", "told"),
    [
        ("option.goal", '"><b>', "takes a whole number"),
        ("option.goal", "0", "goal must be at least 1"),
        ("players", "7", "2 to 4 players"),
        ("timer", "nan", "number of seconds"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_what_was_typed_is_kept(ann, field, typed, told):
    form = {"name": "Ann", "option.goal": "12", "option.loud": "on", "seat.1": "bot:easy", field: typed}
    response = ann.http.post("/games/count", data=form)
    assert (response.status_code, told in error_in(response)) == (400, True)
    assert re.search(f'name="{field}"[^>]* aria-invalid', response.text)
    assert all(kept in response.text for kept in ('value="Ann"', '"on" checked', '"bot:easy" selected'))
    assert f'value="{form["option.goal"]}"' in html.unescape(response.text) and "<b>" not in response.text


def test_your_tables_are_listed_for_you_alone_and_can_be_put_away(sit, ann, bob, server):
    table, first, second = sit("count")
    second.do("name", name="<i>Bob</i>")
    lobby = ann.http.get("/").text
    assert all(part in lobby for part in (table["url"], "Your turn", "With &lt;i&gt;Bob"))
    assert table["url"] not in server.visitor().http.get("/").text

    def is_put_away(visitor):
        return table["url"] in visitor.http.get("/").text.partition("Put away (")[2]

    ann.http.post(table["url"] + "/remove")
    assert (is_put_away(ann), is_put_away(bob)) == (True, False)
    ann.http.post(table["url"] + "/restore")
    assert not is_put_away(ann)
    first.move("add 1")
    ann.http.post(table["url"] + "/remove")
    second.move("add 1", version=1)
    assert not is_put_away(ann), "It comes back with her turn."


def test_the_table_that_waits_for_you_comes_first_however_many_are_newer(ann):
    waiting = ann.open("count", seats=["person", "invited"])
    newer = [ann.open("count", seats=["invited", "person"]) for _ in range(26)]
    for path in ("/", "/tables"):
        listed = re.findall('<a href="(/tables/.*?)"', ann.http.get(path).text)
        assert listed == [table["url"] for table in [waiting, *reversed(newer)]]


def test_a_trailing_slash_redirects_without_naming_a_scheme_or_a_host(ann):
    assert ann.http.get("/games/count/?a=1").headers["location"] == "/games/count?a=1"
    assert ann.http.get(ann.url + "//elsewhere.test/").headers["location"] == "/elsewhere.test"


def test_an_upload_is_listed_for_its_owner_playable_by_link_and_its_words_stay_text(ann, bob):
    game = content(POND) | {"description": "<script>alert(1)</script>"}
    file = ("../My <Pond>.JSON", b"\xef\xbb\xbf" + json.dumps(game).encode())
    address = ann.http.post("/uploads", files={"file": file}).headers["location"]
    key = address.rpartition("/")[2]
    table = ann.open(key, seats=["invited", "bot:random"])
    assert bob.join(table).play_out()["result"]
    for path in ("/", address, table["url"]):
        text = ann.http.get(path).text
        assert "&lt;script&gt;alert" in text and "<script>alert" not in text
    assert f'data-game="{key}"' not in bob.http.get("/").text
    ann.http.post(address + "/remove")
    assert f'data-game="{key}"' not in ann.http.get("/").text
    assert bob.connect(table).frame["picture"]


@pytest.mark.parametrize(
    ("name", "data", "told"),
    [
        ("game.json", b'{"entities": [}', "game.json:1: entities[0]"),
        ("game.json", b"", "game.json"),
        ("game.txt", b"import os", "game.json:1"),
        ("rules.py", b"import os", "Only JSON can be uploaded"),
        ("game.json", b" " * 1_000_001, "limit of 1 MB"),
    ],
    ids=["malformed", "empty", "not-json", "python", "large"],
)
def test_an_unsuitable_upload_is_explained_in_the_lobby(ann, name, data, told):
    response = ann.http.post("/uploads", files={"file": (name, data)})
    assert response.status_code in (400, 413)
    assert told in error_in(response) and "uploads/" not in error_in(response)
