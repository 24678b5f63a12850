"""`playtable tables`, on both databases, with the tables that the first release stored."""

import json

import pytest
from typer.testing import CliRunner

import playtable
from playtable.cli.commands import app
from tests.server.conftest import database  # noqa: F401
from tests.server.storage.test_released_database import shown  # noqa: F401
from tests.server.storage.test_storage import run_sql


@pytest.fixture
def tables(database, shown):  # noqa: F811
    def run(*words):
        return (
            CliRunner().invoke(app, ["tables", *words, "--database", database], catch_exceptions=False).stdout
        )

    run.ids = {name: table["id"] for name, table in shown["tables"].items()}
    run.sql = lambda statement: run_sql(database, statement)
    return run


def test_tables_are_listed_and_exported_as_records_that_replay(tables, tmp_path):
    assert {row["id"] for row in json.loads(tables("--json"))} == set(tables.ids.values())
    assert "Ann, Łukasz" in tables("list", "--game", "guess", "--status", "playing")
    with pytest.raises(playtable.UsageError, match='Did you mean "hearts"'):
        tables("list", "--game", "haerts")

    folder = tmp_path / "records"
    folder.mkdir()
    own = folder / f"hearts-{tables.ids['finished hearts']}.json"
    own.write_text("mine")
    for _ in range(2):
        tables("export", "--game", "hearts", "--out", str(folder))
    records = [json.loads(file.read_text()) for file in folder.iterdir() if file != own]
    by_status = {record["table"]["status"]: record for record in records}
    assert (own.read_text(), len(records)) == ("mine", 2)
    assert by_status["over"]["table"]["feedback"][0]["rating"] == 4
    assert len(playtable.replay(by_status["playing"], engine="interpreted").history) == 20


def test_pruning_deletes_old_tables_with_their_events_and_only_when_told(tables):
    old = [tables.ids["live hearts"], tables.ids["stopped"]]
    tables("list")
    tables.sql(f"UPDATE tables SET updated = CASE WHEN id IN {tuple(old)} THEN 1e9 ELSE 4e9 END")
    with pytest.raises(playtable.UsageError, match="which tables"):
        tables("prune", "--yes")
    assert "would delete 2 tables, 1 of them unfinished" in tables("prune", "--older-than", "90d")
    assert "Deleted 2 tables" in tables("prune", "--older-than", "90d", "--yes")
    assert "Deleted 1 table" in tables("prune", tables.ids["live heist"][:8], "--yes")
    left = set(tables.ids.values()) - {*old, tables.ids["live heist"]}
    assert {row["id"] for row in json.loads(tables("list", "--json"))} == left
    assert {id for (id,) in tables.sql("SELECT table_id FROM events")} == left - {tables.ids["live rematch"]}
