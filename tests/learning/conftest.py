"""Games and bots that the tests share, since compiling and training cost seconds."""

import pytest

import playtable
from playtable.learning import train
from tests.learning.games import Nim

pytest.importorskip("llvmlite")


@pytest.fixture(scope="package", autouse=True)
def _optimised_network():
    """Unoptimised, the network would take longer to learn than it takes to optimise."""
    from playtable.learning import encoding, search, self_play

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PLAYTABLE_OPTIMISE", "1")
        encoding._program(self_play.SelfPlay, self_play.ENTRIES)
        encoding._program(search.GuidedSearch, search.ENTRIES)


@pytest.fixture(scope="package")
def nim():
    return playtable.load(Nim, engine="compiled")


@pytest.fixture(scope="package")
def nim_bot(nim, tmp_path_factory):
    path = tmp_path_factory.mktemp("bots") / "nim.bot"
    train(nim, path, games=30_000, seed=1)
    return path


@pytest.fixture(scope="package")
def untrained(nim, tmp_path_factory):
    path = tmp_path_factory.mktemp("bots") / "untrained.bot"
    train(nim, path, games=1, seed=1)
    return path
