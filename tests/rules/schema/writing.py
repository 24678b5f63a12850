"""Small games whose source is a few lines in a test."""

import itertools
import linecache
import sys
import textwrap
import types

import playtable

_HEAD = """
import collections, dataclasses, enum, itertools, random, typing
from dataclasses import dataclass, field
import numpy as np
from playtable.rules import *
{helpers}
class Rules(Game):
    players = range(2, 5)
    default_players = 3

    def __init__(self):
{init}
    def setup(self):
{setup}
    @move
    def act(self) -> None:
{act}
"""
_numbers = itertools.count()


def written(init="pass", setup="pass", act="pass", helpers="", players=None):
    """Load a game for three with these bodies of `__init__`, `setup` and its one move, `act`."""
    bodies = {"init": init, "setup": setup, "act": act}
    source = _HEAD.format(
        helpers=textwrap.dedent(helpers),
        **{name: textwrap.indent(textwrap.dedent(body), " " * 8) for name, body in bodies.items()},
    )
    module = sys.modules[name] = types.ModuleType(name := f"written_{next(_numbers)}")
    module.__file__ = file = f"<{name}>.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), vars(module))
    return playtable.load(module.Rules, players, engine="interpreted")


def nodes_of(game):
    return {node.path: node for node in game._build.schema.nodes()}
