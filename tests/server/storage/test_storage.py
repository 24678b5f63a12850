"""On SQLite and on PostgreSQL: restarts, kills, edits to the rules, several processes and migrations."""

import random

import psutil
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from websockets.exceptions import ConnectionClosed

import playtable
from playtable.server.results import finished_tables
from playtable.server.storage import schema
from playtable.server.storage.database import open_database, url_of
from tests.bagel.files import POND
from tests.server.conftest import GAMES
from tests.server.serving import Server, eventually
from tests.shared import IS_THOROUGH

COUNT = f"{GAMES}:Count"


def run_sql(database, *statements):
    """The rows of the last."""
    with sa.create_engine(url_of(database), poolclass=sa.NullPool).begin() as connection:
        results = [connection.exec_driver_sql(statement) for statement in statements]
        return results[-1].all() if results[-1].returns_rows else None


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_killing_the_server_in_mid_play_loses_no_acknowledged_move_and_doubles_none(tmp_path, database):
    dice, played = random.Random(1), []
    kills = (20 if database.startswith("sqlite") else 4) if IS_THOROUGH else 2
    with Server(tmp_path, COUNT, database=database) as server:
        ann = server.visitor()
        table = ann.open("count", seats=["person", "person"], options={"goal": 10_000})
        page = ann.connect(table)
        for _ in range(kills):
            workers = psutil.Process(server.pid).children()
            # Four moves are on their way, and the server dies once it has acknowledged some.
            requests = [
                {
                    "id": f"move {step}",
                    "seat": step % 2,
                    "version": step,
                    "action": f"add {dice.randint(1, 2)}",
                }
                for step in range(len(played), len(played) + 4)
            ]
            for request in requests:
                page.send("move", **request)
            acknowledged = dice.randint(1, 3)
            assert all(page.answer(request["id"])["type"] == "done" for request in requests[:acknowledged])
            server.kill()
            assert workers and eventually(lambda workers=workers: all(map(has_ended, workers)))
            server.start()
            page = ann.connect(table)
            assert page.frame["step"] >= len(played) + acknowledged
            for request in requests:
                page.do("move", **request)
            played += [request["action"] for request in requests]
            assert [entry["action"] for entry in page.log] == played
    sizes = [size for (size,) in run_sql(database, "SELECT length(CAST(data AS TEXT)) FROM events")]
    assert len(sizes) == len(played) and max(sizes) == min(sizes) < 200, "Bytes for each move stay flat."


def test_a_worker_whose_rules_hang_dies_with_the_server(tmp_path, pipe):
    with Server(tmp_path, f"{GAMES}:Trouble") as server:
        ann = server.visitor()
        ann.connect(ann.open("trouble", seats=["person", "person"])).send("move", action="hang")
        with open(pipe, "w"):
            workers = psutil.Process(server.pid).children()
            server.kill()
            assert workers and eventually(lambda: all(map(has_ended, workers)))


def test_after_an_edit_a_table_resumes_or_refuses_and_loses_nothing(tmp_path, database):
    rules, text = tmp_path / "rules.py", GAMES.read_text()
    rules.write_text(text)
    with Server(tmp_path, f"{rules}:Count", database=database) as server:
        ann = server.visitor()
        tables = [ann.open("count", seats=["person", "person"]) for _ in range(2)]
        pages = [ann.connect(table) for table in tables]
        pages[0].move("add 1")
        pages[1].move("add 2")
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed, match="1012"):
            pages[0].until(lambda frame: False)

        rules.write_text(text.replace('"amount": (1, 2)', '"amount": (1, 3)'))
        server.start()
        resumed, refused = (ann.connect(table) for table in tables)
        resumed.move("add 3")
        assert "rules have changed" in refused.frame["fault"] and refused.frame["record"] is None
        assert refused.refusal("move", action="add 1") == "rules"
        assert resumed.play_out()["result"]
        server.stop()

        rules.write_text(text)
        server.start()
        assert ann.connect(tables[1]).play_out()["result"]
    assert [table["edited"] for table in finished_tables(database)] == [True, False]


def test_two_processes_on_one_database_share_tables_and_never_fork_one(tmp_path, database):
    servers = [Server(tmp_path, COUNT, f"{GAMES}:Bids", database=database) for _ in range(2)]
    for server in servers:
        server.launch()  # Both find an empty database, and migrate it at once.
    with servers[0] as near, servers[1] as far:
        ann, bob = near.visitor(), far.visitor()

        table = ann.open("count", seats=["person", "invited"], options={"goal": 100})
        here, guest = ann.connect(table), bob.join(table)
        here.until(lambda frame: frame["seats"][1]["online"])
        there = ann.at(far).connect(table)
        for version in range(0, 16, 2):
            sent = [
                page.send("move", action=action, version=version)
                for page, action in ((here, "add 1"), (there, "add 2"))
            ]
            assert sorted([here.answer(sent[0])["type"], there.answer(sent[1])["type"]]) == [
                "done",
                "refused",
            ]
            guest.move("add 1", version=version + 1)
        sent = [page.send("move", action="add 1", version=16, id="sent to both") for page in (here, there)]
        assert [here.answer(sent[0])["type"], there.answer(sent[1])["type"]] == ["done", "done"]
        for page in (here, there, guest):
            page.until(lambda frame: frame["step"] == 17)
        assert here.log == there.log == guest.log

        table = ann.open("bids", seats=["person", "invited", "invited"])
        pages = [near.visitor().connect(table), far.visitor().connect(table)]
        sent = [page.send("join", token=table["invitation"].partition("=")[2]) for page in pages]
        assert {page.answer(id)["seat"] for page, id in zip(pages, sent, strict=True)} == {1, 2}
        sent = [page.send("move", action="bid 1", version=0) for page in pages]
        assert [page.answer(id)["type"] for page, id in zip(pages, sent, strict=True)] == ["done", "done"]

        table = ann.open("count", seats=["person", "bot:random"], options={"goal": 30}, timer=0.05)
        pages = [ann.connect(table), bob.connect(table)]
        frames = [page.until(lambda frame: frame["result"]) for page in pages]
        assert pages[0].log == pages[1].log
        record = ann.http.get(frames[0]["record"]).json()
        assert (
            list(playtable.replay(record, engine="interpreted").result.winners)
            == frames[1]["result"]["winners"]
        )

        key = ann.http.post("/uploads", files={"file": ("pond.json", POND.read_bytes())}).headers["location"]
        assert "frog" in bob.http.get(key).text


def test_a_move_that_cannot_be_stored_is_not_acknowledged(tmp_path, database):
    with Server(tmp_path, COUNT, database=database) as server:
        ann = server.visitor()
        page = ann.connect(ann.open("count", seats=["person", "person"]))
        run_sql(database, "ALTER TABLE tables RENAME TO away")
        assert page.refusal("move", action="add 1") == "unavailable"
        assert (page.look()["step"], ann.http.get("/health").status_code) == (0, 503)
        run_sql(database, "ALTER TABLE away RENAME TO tables")
        page.move("add 2")
        assert [entry["action"] for entry in page.log] == ["add 2"]


def test_an_infinite_score_is_stored_and_sent_as_json_that_a_browser_reads(tmp_path, database):
    with Server(tmp_path, f"{GAMES}:Abyss", database=database) as server:
        ann = server.visitor()
        page = ann.connect(ann.open("abyss", seats=["person", "person"]))
        page.move()
        assert page.frame["result"]["winners"] == [1] and "Infinity" not in "".join(page.heard)
    assert finished_tables(database)[0]["result"]["scores"] == [float("-inf"), 1.5]


def test_the_migrations_make_the_schema_that_the_code_uses(database):
    engine = open_database(database)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION
    engine.dispose()


@pytest.mark.parametrize(
    ("statements", "told"),
    [
        (
            [
                "CREATE TABLE alembic_version (version_num TEXT)",
                "INSERT INTO alembic_version VALUES ('9999')",
            ],
            "newer",
        ),
        (["CREATE TABLE events (name TEXT)"], "another program's table `events`"),
    ],
)
def test_a_database_that_is_not_ours_to_change_is_left_alone(database, statements, told):
    run_sql(database, *statements)
    with pytest.raises(playtable.UsageError, match=told):
        open_database(database)
