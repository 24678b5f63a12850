"""Running the command in this process, in an empty folder."""

import io
import sys
from typing import NamedTuple

import pytest

from playtable.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=(), engine="interpreted"):
        flags = [] if engine is None else ["--engine", engine]
        monkeypatch.setattr(sys, "argv", ["playtable", *arguments, *flags])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        with pytest.raises(SystemExit) as ending:
            main()
        return Run(ending.value.code or 0, *capsys.readouterr())

    return run
