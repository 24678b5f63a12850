"""Write `records.jsonl.gz`. Run it from the project's root, with the release of commit 0177a1c installed."""

import gzip
import hashlib
import json
import random
from pathlib import Path

import playtable

HERE = "tests/engine/records/format_1"
BUNDLED = "tic-tac-toe connect-four reversi checkers hearts tictactotem shapes-and-tiles heist"
EXAMPLES = "cheat.py dice_market.py hex.py json/pond.json json/night-market.json"
PROTOTYPES = "caravan.py guilds.py shires.py pig/pig.py skirmish/skirmish.py tidewater/tidewater.py"
SMALL = "Duel Raid Knockout Stuck Sealed Bazaar"


def standing(state):
    """What a replay must arrive at. Attributes are only for the rules in `games.py`, which never change."""
    legal = [(seat, sorted(map(str, state.legal_actions(seat)))) for seat in state.seats]
    found = {"seats": state.seats, "legal": hashlib.sha256(repr(legal).encode()).hexdigest()[:8]}
    if result := state.result:
        found["result"] = [result.outcome, result.winners, result.returns, result.scores]
    rules = state.rules
    if type(rules).__name__ in SMALL.split():
        plain = ("wounds", "gold", "stones", "coins", "points")
        found |= {name: getattr(rules, name) for name in plain if hasattr(rules, name)}
        found["hands"] = [sorted(hand) for hand in getattr(rules, "hands", ())]
    return json.loads(json.dumps(found))


def play(name, game, seed=1, chance=None, resample_at=(), **how):
    """Play at random, and keep the record halfway and at the end."""
    state = playtable.load(game, engine="interpreted", **how).start(seed, chance=chance)
    rng, states = random.Random(seed), []
    while state.result is None:
        if len(states) in resample_at:
            state = state.resample(state.seat, len(states))
        states.append(state.copy())
        seat = rng.choice(state.seats)
        state.apply(rng.choice(state.legal_actions(seat)), seat)
    kept = {"unfinished": states[len(states) // 2], "finished": state}
    return {"name": name} | {
        key: {"record": each.record() | {"game": game}, "standing": standing(each)}
        for key, each in kept.items()
    }


def games():
    small = f"{HERE}/games.py"
    for name in BUNDLED.split():
        yield play(name, name)
    for file in EXAMPLES.split():
        yield play(Path(file).stem, f"examples/{file}", max_actions=300)
    for file in PROTOTYPES.split():
        yield play(Path(file).stem, f"../shared/prototypes/{file}", max_actions=120)
    for name in SMALL.split():
        for seed in (1, 2):
            yield play(f"{name}-{seed}", f"{small}:{name}", seed)
    yield play("scripted", f"{small}:Bazaar", chance=[[5, 3, 1, 0, 2, 4], 2, 2, 0])
    yield play("scripted-deal", f"{small}:Duel", chance=[[9, 8, 7, 6, 5, 4, 3, 2, 1, 0]])
    yield play("resampled-dice", "examples/dice_market.py", resample_at=(0, 5))
    yield play("resampled-hearts", "hearts", resample_at=(3, 30), max_actions=70)
    yield play("resampled-cheat", "examples/cheat.py", resample_at=(2, 11), max_actions=60)
    yield play("resampled-duel", f"{small}:Duel", 3, resample_at=(0, 1, 4))
    yield play("resampled-waiting", f"{small}:Sealed", resample_at=(2, 3, 4, 7))
    yield play("resampled-json", "examples/json/night-market.json", resample_at=(2, 9), max_actions=60)


if __name__ == "__main__":
    lines = "".join(json.dumps(game) + "\n" for game in games())
    Path(HERE, "records.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))
