"""Short ways to reach and inspect a position of a bundled game."""

import playtable


def start(name, arrange=None, **options):
    return playtable.load(name, options=options, engine="interpreted").start(seed=1, arrange=arrange)


def play(state, word, arguments):
    """Play one move several times: `play(state, "drop", "a1, b1")`."""
    for argument in arguments.split(", "):
        state.apply(f"{word} {argument}")
    return state


def legal(state):
    return sorted(str(action) for action in state.legal_actions())


def perft(state, depth):
    if state.result is not None:
        return 0
    actions = state.legal_actions()
    if depth == 1:
        return len(actions)
    total = 0
    for action in actions:
        following = state.copy()
        following.apply(action)
        total += perft(following, depth - 1)
    return total
