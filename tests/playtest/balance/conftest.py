"""Reports that several tests read."""

import pytest

import playtable
from playtable.playtest import balance_report
from tests.playtest.balance.games import FORMULA, SCRIPT, Hostile, Relay
from tests.playtest.balance.tables import table_of


@pytest.fixture(scope="session")
def relay():
    return balance_report(playtable.load(Relay, engine="interpreted"), 40, "random", seed=1, workers=1)


@pytest.fixture(scope="session")
def hostile():

    game = playtable.load(Hostile, options={"motto": SCRIPT}, engine="interpreted")
    tables = [table_of(game, comment=text, rating=3) for text in (SCRIPT, FORMULA, " \t@cmd", "-2+3", "a;=1")]
    return balance_report(game, 12, "random", seed=1, workers=1, tables=tables)
