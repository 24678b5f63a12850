"""Short ways to write small JSON games, and to load the sample ones."""

import functools
import os
import tempfile
from json import dumps
from pathlib import Path

import pytest

import playtable
from tests.shared import SHARED

SAMPLES = Path(__file__).parent / "samples"
# The reference engine's examples are not ours to copy. This folder has them in examples/ and traces/.
REFERENCE = Path(os.environ.get("BAGEL_REFERENCE", SHARED / "bagel"))


def sample_file(name, folder="examples", suffix=".json"):
    for path in (SAMPLES / f"{name}{suffix}", REFERENCE / folder / f"{name}{suffix}"):
        if path.exists():
            return path
    pytest.skip(f"the reference engine's {name} is not in BAGEL_REFERENCE")


@functools.cache
def sample(name, engine="interpreted", players=None):
    return playtable.load(sample_file(name), engine=engine, players=players)


def load(engine="interpreted", **game):
    """Tests of the language read what is not there on purpose, so spelling is not checked."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.json"
        path.write_text(dumps(game | {"checkSpelling": False}), encoding="utf-8")
        return playtable.load(path, engine=engine)


def played(*actions, chance=(), **game):
    state = load(**game).start(seed=1, chance=list(chance))
    for action in actions:
        state.apply(action)
    return state


def legal(state):
    return sorted(map(str, state.legal_actions()))


def holders(state, seat=None):
    return state.view(seat)["position"]["table"]["holders"]


def meta(state):
    return state.view()["position"]["table"]["meta"]


def ctx(*path):
    return {"type": "ctxPath", "path": path}


def context(*path):
    return {"type": "contextPath", "path": path}


def game_path(*path):
    return {"type": "gamePath", "path": path}


def field(name):
    return game_path("_meta", "state", name)


def relative(target, *path):
    return {"type": "relativePath", "target": target, "path": path}


def formula(text, **arguments):
    return {"type": "expression", "expression": text, "arguments": arguments}


def cond(sort, *conditions, **fields):
    return {"conditionType": sort, **({"conditions": conditions} if conditions else {}), **fields}


def holds(text, **arguments):
    return cond("Evaluate", expression=text, arguments=arguments)


def one(*conditions, **matcher):
    return {"conditions": [*[matcher] * bool(matcher), *conditions]}


def every(*conditions, **matcher):
    return {**one(*conditions, **matcher), "matchMultiple": True}


def choice(*conditions, **matcher):
    return {**one(*conditions, **matcher), "playerChoice": True}


def within(**matcher):
    return cond("Is", target={"type": "parent"}, matcher=matcher)


def do(sort, *, then=(), when=(), **arguments):
    return {"moveType": sort, "arguments": arguments, "conditions": when, "then": then}


def place(name, destination, **fields):
    return {**do("PlaceNew", destination=destination), "entity": one(name=name), **fields}


def store(name, value, **rest):
    return do("SetState", entity=game_path("_meta"), state={"property": name, "value": value}, **rest)


def note(value, **rest):
    """Add to the meta field `notes`."""
    return store("notes", formula("(notes ? notes : []) || [new]", notes=field("notes"), new=value), **rest)


def activate(**options):
    return {"moveType": "SetActivePlayers", "options": options}


def space(name, **rule):
    return {"name": name, "entityType": "Space", **rule}


def grid(name, width, height, **rule):
    return {"name": name, "entityType": "Grid", "width": width, "height": height, **rule}
