"""A server that is down, a database that stops answering, and games that go on while nobody looks."""

import contextlib
import select
import socket
import threading
import time

import pytest
import sqlalchemy as sa

from playtable.server.storage.database import url_of
from tests.server.conftest import GAMES
from tests.server.serving import Server, eventually
from tests.server.storage.test_storage import run_sql

COUNT = f"{GAMES}:Count"
DAY = 86_400


def turn_back(database, seconds, *columns):
    """Make it seem that what these columns record happened so much earlier."""
    run_sql(
        database, *(f'UPDATE {table} SET "{column}" = "{column}" - {seconds}' for table, column in columns)
    )


def test_a_clock_stands_still_while_the_server_is_down_and_runs_out_while_nobody_looks(tmp_path, database):
    with Server(tmp_path, COUNT, database=database) as server:
        ann, bob = server.visitor(), server.visitor()
        table = ann.open("count", seats=["person", "invited"], timer=DAY)
        bob.join(table)
        ann.connect(table).move("add 1")
        server.kill()
        # Bob had thought for an hour, and then the server was down for three days.
        turn_back(database, 3 * DAY + 3600, ("events", "at"))
        turn_back(database, 3 * DAY, ("heartbeat", "at"), ("heartbeat", "due"))
        server.start()
        assert "hours left" in bob.http.get("/").text
        frame = bob.connect(table).frame
        assert frame["step"] == 1 and frame["seconds_left"] == pytest.approx(DAY - 3600, abs=30)

        server.stop()
        # The rest of his day has now passed with the server up, and no page open.
        turn_back(
            database, DAY, ("events", "at"), ("outages", "began"), ("outages", "ended"), ("tables", "wake_at")
        )
        server.settings["grace_seconds"] = 0
        server.start()
        eventually(lambda: "Your turn" in ann.http.get("/").text)


class Relay:
    """Passes bytes between a loopback port and the tests' PostgreSQL, except while it is told to stall."""

    def __init__(self, url):
        self._host, self._port = url.host or url.query["host"], url.port or 5432
        self._listener = socket.create_server(("127.0.0.1", 0))
        port = self._listener.getsockname()[1]
        self.url = url.difference_update_query(["host"]).set(host="127.0.0.1", port=port)
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self.flowing.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._relay, args=self._listener.accept()[:1], daemon=True).start()

    def _relay(self, near):
        is_local = self._host.startswith("/")
        with (
            near,
            socket.socket(socket.AF_UNIX if is_local else socket.AF_INET) as far,
            contextlib.suppress(OSError),
        ):
            far.connect(f"{self._host}/.s.PGSQL.{self._port}" if is_local else (self._host, self._port))
            while True:
                for ready in select.select([near, far], [], [])[0]:
                    self.flowing.wait()
                    if not (data := ready.recv(65536)):
                        return
                    (far if ready is near else near).sendall(data)


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_while_the_database_does_not_answer_all_say_so_and_the_server_can_be_stopped(tmp_path, database):
    with (
        contextlib.closing(Relay(url_of(database))) as relay,
        Server(tmp_path, COUNT, database=relay.url.render_as_string(False), database_seconds=1.5) as server,
    ):
        ann = server.visitor()
        page = ann.connect(ann.open("count", seats=["person", "person"], timer=600))
        relay.flowing.clear()
        sent = page.send("move", action="add 1", id="once")
        assert ann.http.get("/health").status_code == 503
        assert page.until(lambda frame: frame["waiting"])["seconds_left"] is None
        assert page.answer(sent)["code"] == "unavailable"

        relay.flowing.set()
        page.until(lambda frame: not frame["waiting"])
        page.move("add 1", id="once", seat=0, version=0)
        assert (page.frame["step"], ann.http.get("/health").status_code) == (1, 200)

        relay.flowing.clear()
        page.send("move", action="add 1")
        time.sleep(0.3)
        assert server.stop() == 0


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_any_name_is_stored_whatever_the_databases_encoding(tmp_path, database, encoding):
    url, name = url_of(database).difference_update_query(["options"]), f"playtable_{time.time_ns()}"
    (tmp_path / "łowcy.py").write_text(GAMES.read_text() + "\n\nclass Łowcy(Count): ...\n", "utf-8")
    with sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
        try:
            own = url.set(database=name).render_as_string(False)
            with Server(tmp_path, f"{tmp_path / 'łowcy.py'}:Łowcy", database=own) as server:
                ann = server.visitor()
                ann.open("łowcy", name="Łukasz 雪")
                page = ann.connect(ann.open("łowcy"))
                page.do("chat", text="Cześć")
                assert page.frame["seats"][0]["name"] == "Łukasz 雪"
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
