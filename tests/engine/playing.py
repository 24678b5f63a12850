"""What the engine's tests share."""

import pickle
import random
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def play(state, *notations):
    for notation in notations:
        state.apply(notation)
    return state


def notations(state, seat=None):
    return [str(action) for action in state.legal_actions(seat)]


def play_on(state, seed, steps=10_000):
    """Play at random, by any seat that may act."""
    dice = random.Random(seed)
    for _ in range(steps):
        if state.result is None:
            seat = dice.choice(state.seats)
            state.apply(dice.choice(state.legal_actions(seat)), seat)
    return state


def everything(state):
    """All that can be seen of a state."""
    lists = [notations(state, seat) for seat in range(state.game.players)]
    return state.record(), state.view(0), state.log(), state.seats, state.prompt, state.result, lists


def elsewhere(expression, given, folder=ROOT):
    """The value of an expression in a new process, where `given` arrives by pickle."""
    program = (
        f"import pickle, sys; sys.path.append({str(ROOT)!r}); import playtable\n"
        "from tests.engine.playing import *\n"
        "given = pickle.load(sys.stdin.buffer)\n"
        f"pickle.dump({expression}, sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(given), capture_output=True, cwd=folder
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)
