"""Databases that the first release wrote open whole, and their live tables go on.

`released/` has one of each kind, with what that release's pages and `finished_tables` showed of it. They are
never written again. Its two Python games were in a folder that is gone, as after moving a project.
"""

import gzip
import json
from pathlib import Path

import pytest
import sqlalchemy as sa

import playtable
from playtable.playtest.balance.people import people_of
from playtable.server.results import finished_tables, tables_in_brief
from playtable.server.storage.database import url_of
from tests.server.conftest import GAMES
from tests.server.serving import Server

BUNDLED = ("tic-tac-toe", "hearts", "heist", "shapes-and-tiles", "tictactotem")


def released(name):
    return gzip.decompress((Path(__file__).with_name("released") / f"{name}.gz").read_bytes())


@pytest.fixture
def shown(database):
    """Fills the database, and gives what the release showed of it."""
    url = url_of(database)
    if url.drivername == "sqlite":
        Path(url.database).write_bytes(released("sqlite.db"))
    else:
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
            connection.connection.cursor().execute(released("postgresql.sql").decode())
    return json.loads(released(f"{url.get_backend_name()}.json"))


def test_every_table_is_as_it_was_and_the_live_ones_go_on(tmp_path, database, shown):
    finished = finished_tables(database)
    assert [
        {name: now[name] for name in then} for now, then in zip(finished, shown["finished"], strict=True)
    ] == shown["finished"]
    assert [table["interrupted"] for table in finished] == [None, None, "timed out"]
    for table in finished:
        state = playtable.replay(table["record"], engine="interpreted")
        assert list(state.result.winners) == table["result"]["winners"]

    with Server(tmp_path, *BUNDLED, f"{GAMES}:Guess", f"{GAMES}:Trouble", database=database) as server:
        ann, bob = server.visitor("a" * 43), server.visitor("b" * 43)
        lobby = ann.http.get("/").text
        assert 'value="Łukasz"' in bob.http.get("/games/hearts").text
        for name, table in shown["tables"].items():
            assert f"/tables/{table['id']}" in lobby, name
            page = ann.connect({"socket": f"/tables/{table['id']}/socket"}, seat=table["seat"])
            frame = page.frame
            assert (frame["step"], bool(frame["fault"])) == (table["step"], table["stopped"]), (
                name,
                frame["fault"],
            )
            assert [seat["name"] for seat in frame["seats"]] == table["names"]
            assert (frame["result"] and frame["result"]["winners"]) == table["winners"]
            assert [[entry["seat"], entry["action"]] for entry in page.log if "action" in entry] == table[
                "actions"
            ]
            assert sorted(page.actions) == table["legal"], name
            if name == "live with an open seat":
                page = bob.connect({"socket": f"/tables/{table['id']}/socket"})
                page.do("join", token=table["invitation"].partition("=")[2], id="joining")
            if name.startswith("live"):
                page.move(id="the next")
                assert page.frame["step"] == table["step"] + 1
            if name == "live guess":
                assert frame["seconds_left"] > 604_800 - 60, "The clock stood still until now."


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_an_upload_that_was_taken_with_a_misspelt_word_still_plays(tmp_path, database, shown):
    uploads = sa.table("uploads", sa.column("content", sa.LargeBinary))
    with sa.create_engine(url_of(database), poolclass=sa.NullPool).begin() as connection:
        text = connection.scalar(sa.select(uploads.c.content)).decode()
        misspelt = text.replace('"entities"', '"entitees": [], "entities"', 1)
        connection.execute(uploads.update().values(content=misspelt.encode("utf-16")))
    with Server(tmp_path, "tic-tac-toe", database=database) as server:
        table = shown["tables"]["live upload"]
        server.visitor("a" * 43).connect({"socket": f"/tables/{table['id']}/socket"}).move(id="the next")


def test_tables_in_brief_tell_a_report_all_that_whole_ones_do(database, shown):
    for name in {table["game"] for table in shown["finished"]}:
        game = playtable.load(name, engine="interpreted")
        whole = people_of(game, finished_tables(database, game, with_notes=True))
        assert whole and people_of(game, tables_in_brief(database, game)) == whole
