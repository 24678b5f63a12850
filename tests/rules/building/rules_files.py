"""Writing a small rules file from the few lines that matter."""

import textwrap

import playtable

TEMPLATE = """\
import copy, datetime, enum, functools, itertools, os, random, secrets, time, uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from playtable.rules import Board, Game, Grid, Pack, Pile, Sheet, Turn, move

{top}

class Rules(Game):
    players = range(2, 4)
{members}

    def __init__(self{options}):
        self.out = []
{init}

    def setup(self):
        pass
{setup}

    @move
    def go(self):
{go}
        if self.turn_number == 3:
            self.finish()
"""


def write_rules(file, top="", members="", options="", init="", setup="", go=""):
    parts = {"top": (top, 0), "members": (members, 4), "init": (init, 8), "setup": (setup, 8), "go": (go, 8)}
    filled = {name: textwrap.indent(textwrap.dedent(text), " " * by) for name, (text, by) in parts.items()}
    file.write_text(TEMPLATE.format(options=options, **filled))
    return file


def played(file, engine="interpreted", **how):
    """What the rules put in `out` over a whole game."""
    state = playtable.load(file, engine=engine, **how).start(1)
    while state.result is None:
        state.apply("go")
    return state.rules.out


def marked_line(file):
    """The `file:line:` of the line that ends in `# here`."""
    [number] = [n for n, line in enumerate(file.read_text().splitlines(), 1) if line.endswith("# here")]
    return f"{file}:{number}:"
