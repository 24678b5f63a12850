"""Hosts, origins, cookies, headers, malformed messages and the stated limits."""

import json
import socket
import sqlite3

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from playtable.server.addresses import is_own_name, listen, url_for
from playtable.server.rates import client_at
from playtable.server.settings import Settings
from tests.server.conftest import GAMES
from tests.server.serving import Server


def closing_code(page):
    with pytest.raises(ConnectionClosed) as closed:
        page.until(lambda frame: False)
    return closed.value.rcvd.code


def test_every_page_has_a_strict_policy(ann):
    for path in ("/", "/games/count", ann.open("count")["url"], "/nowhere", "/static/table.js"):
        headers = ann.http.get(path).headers
        assert "default-src 'self'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_the_cookie_is_hidden_from_scripts_and_stored_only_as_a_digest(ann, server):
    response = ann.http.post("/api/tables", json={"game": "count"})
    assert {"HttpOnly", "SameSite=Lax"} <= set(response.headers["set-cookie"].split("; "))
    stored = "".join(sqlite3.connect(server.settings["database"]).iterdump())
    assert response.json()["id"] in stored and ann.http.cookies["playtable"] not in stored


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "null", "http://127.0.0.1:1"])
def test_another_sites_page_can_open_neither_a_table_nor_a_socket(ann, server, origin):
    refused = ann.http.post("/api/tables", json={"game": "count"}, headers={"origin": origin})
    assert (refused.status_code, "set-cookie" in refused.headers) == (403, False)
    table = ann.http.post("/api/tables", json={"game": "count"}, headers={"origin": server.url}).json()
    with (
        pytest.raises(InvalidStatus),
        connect(server.url.replace("http", "ws") + table["socket"], origin=origin, proxy=None),
    ):
        pass


def test_a_name_that_is_not_the_servers_own_is_refused_except_for_health(ann):
    rebound = {"host": "rebound.test"}
    assert ann.http.get("/", headers=rebound).status_code == 403
    assert ann.http.get("/health", headers=rebound).json()["status"] == "ok"


@pytest.mark.parametrize(
    ("host", "settings", "is_own"),
    [
        ("localhost:8000", {}, True),
        ("[::1]:8000", {}, True),
        ("192.168.1.5:8000", {}, False),
        ("192.168.1.5:8000", {"host": "0.0.0.0"}, True),
        ("rebound.test", {"host": "0.0.0.0"}, False),
        ("localhost.rebound.test", {}, False),
        ("Play.Example.test", {"public_url": "https://play.example.test/"}, True),
        ("[", {}, False),
    ],
)
def test_which_names_are_the_servers_own(host, settings, is_own):
    assert is_own_name(host, Settings(**settings)) == is_own


def test_listening_on_every_ipv6_address_takes_ipv4_too():
    if not socket.has_dualstack_ipv6():
        assert "::1" in url_for(Settings(host="::"), 8000)
        return
    with listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()


def test_one_ipv6_network_is_one_client():
    assert client_at("2001:db8::1") == client_at("2001:db8::2") != client_at("2001:db8:0:1::1")
    assert client_at("::ffff:192.0.2.1") == client_at("192.0.2.1") != client_at("192.0.2.2")


def test_malformed_messages_get_a_reason_and_leave_the_socket_working(sit):
    _, page, _ = sit("count")
    notes = {str(key): 1 for key in range(33)}
    for junk in (
        "",
        "{",
        "[]",
        "null",
        "[" * 20_000,
        b"\xff",
        '{"type": "x"}',
        '{"type": "\\ud800"}',
        json.dumps({"type": "look", "selection": notes}),
    ):
        page.socket.send(junk)
        assert page.answer(None)["code"] == "malformed"
    for wrong in (
        {"seat": "0"},
        {"seat": -1},
        {"seat": True},
        {"version": 10**30},
        {"action": 1},
        {"action": None},
    ):
        assert page.refusal("move", **{"action": "add 1", **wrong}) == "malformed"
    assert page.refusal("move", action="\x00<b>") == "illegal"
    page.move()
    assert page.frame["version"] == 1


@pytest.mark.parametrize(
    ("order", "told"),
    [
        ({"game": "cuont"}, 'Did you mean "count"?'),
        ({"game": f"{GAMES}:Count"}, "has no game"),
        ({"game": "count", "players": 9}, "2 to 4 players"),
        ({"game": "count", "players": 3, "seats": ["person"]}, "3 players, and `seats` lists 1"),
        ({"game": "count", "seats": ["person", f"bot:{GAMES}:Stuck"]}, "A seat cannot be"),
        ({"game": "count", "seats": ["person", "bot:mcts:999999999"]}, "A seat cannot be"),
        ({"game": "count", "options": {"gaol": 1}}, 'Did you mean "goal"?'),
        ({"game": "count", "options": {"goal": 0}}, "at least 1"),
        ({"game": "count", "timer": -5}, "A timer is"),
        ({"game": "count", "timer": "soon"}, '"timer"'),
        ([], "cannot be read"),
    ],
)
def test_an_unsuitable_order_is_refused_with_its_cause(ann, order, told):
    response = ann.http.post("/api/tables", json=order)
    assert response.status_code in (400, 404)
    assert told in response.json()["reason"]


def test_an_unknown_table_is_a_404_on_its_page_and_its_socket(ann):
    for path in (
        "/tables/nothing",
        "/tables/%00",
        "/tables/nothing/record",
        "/static/../settings.py",
        "/static/%00",
    ):
        assert ann.http.get(path).status_code == 404
    with pytest.raises(ConnectionClosed) as closed:
        ann.connect({"socket": "/tables/nothing/socket"})
    assert closed.value.rcvd.code == 4404


def test_oversized_messages_and_bodies_are_refused(sit, ann):
    _, page, _ = sit("count")
    page.socket.send("x" * 64_001)
    assert closing_code(page) == 1009
    assert ann.http.post("/api/tables", content=iter([b" " * 40_000] * 2)).status_code == 413


def test_behind_a_proxy_limits_hold_for_each_client(tmp_path):
    never = 1e-9
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    limits = {
        "tables": [never, 2],
        "messages": [never, 5],
        "requests": [never, 20],
        "sockets_a_table": 1,
        "tables_a_day": 3,
    }
    with Server(
        tmp_path,
        f"{GAMES}:Count",
        limits=limits,
        public_url="https://play.example.test",
        uploads=False,
        port=port,
    ) as server:
        ann = server.visitor()

        def order(client):
            headers = {
                "host": "play.example.test",
                "origin": "https://play.example.test",
                "x-forwarded-for": client,
            }
            return ann.http.post("/api/tables", json={"game": "count"}, headers=headers)

        responses = [order(f"192.0.2.{client}") for client in (1, 1, 1, 2, 3)]
        assert [response.status_code for response in responses] == [201, 201, 429, 201, 503]
        assert "Secure" in responses[0].headers["set-cookie"]
        assert ann.http.post("/uploads", files={"file": ("a.json", "{}")}).status_code == 403

        table = responses[0].json()
        page = server.visitor().connect(table)
        with pytest.raises(ConnectionClosed, match="too many spectators"):
            server.visitor().connect(table)
        for _ in range(5):
            page.socket.send('{"type": "ping"}')
        assert closing_code(page) == 1008
        assert 429 in {ann.http.get("/static/logo.svg").status_code for _ in range(20)}


def test_rematches_count_as_new_tables(tmp_path):
    with Server(tmp_path, "tic-tac-toe", limits={"tables": [0.0001, 1]}) as server:
        ann = server.visitor()
        page = ann.connect(ann.open("tic-tac-toe", seats=["person", "person"]))
        page.play_out()
        assert page.refusal("rematch") == "too-fast"
