"""A server that most tests share, and a new database of either kind."""

import os
import secrets
from pathlib import Path

import pytest
import sqlalchemy as sa

from playtable.server.storage.database import url_of
from tests.server.serving import Server

GAMES = Path(__file__).with_name("games.py")


@pytest.fixture(scope="package")
def pipe(tmp_path_factory):
    """Rules and bots hang on this. Opening it to write waits for them, and closing it frees them."""
    path = tmp_path_factory.mktemp("pipe") / "pipe"
    os.mkfifo(path)
    os.environ["PLAYTABLE_TEST_PIPE"] = str(path)
    yield path
    del os.environ["PLAYTABLE_TEST_PIPE"]


@pytest.fixture(scope="package")
def server(tmp_path_factory, pipe):
    games = [f"{GAMES}:{name}" for name in ("Count", "Bids", "Guess", "Trouble", "Together")]
    bots = [f"{GAMES}:Stuck", f"{GAMES}:Broken"]
    limits = {"rules_seconds": 1, "upload_seconds": 0.7}
    with Server(
        tmp_path_factory.mktemp("server"), *games, "hearts", "tic-tac-toe", bots=bots, limits=limits
    ) as running:
        yield running


@pytest.fixture
def ann(server):
    with server.visitor() as visitor:
        yield visitor


@pytest.fixture
def bob(server):
    with server.visitor() as visitor:
        yield visitor


@pytest.fixture
def sit(ann, bob):
    """Opens a table for Ann and Bob, and gives it with their pages."""

    def sit_down(game, **order):
        table = ann.open(game, **{"seats": ["person", "invited"], **order})
        guest = bob.join(table)
        return table, ann.connect(table), guest

    return sit_down


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """Its URL. It is empty."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'tables.db'}"
        return
    if not (given := os.environ.get("PLAYTABLE_TEST_POSTGRES")):
        pytest.skip("PostgreSQL is not at hand: set PLAYTABLE_TEST_POSTGRES to a database's URL")
    url, schema = url_of(given), f"test_{secrets.token_hex(6)}"
    engine = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(
            hide_password=False
        )
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
