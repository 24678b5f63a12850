"""Short ways to drive a game through the public contract."""

import functools

import playtable


@functools.cache
def loaded(rules, engine, players=None, max_actions=10_000, **options):
    return playtable.load(rules, players=players, options=options, engine=engine, max_actions=max_actions)


def start(rules, engine, *actions, seed=1, chance=None, **settings):
    scripted = {} if chance is None else {"chance": chance}
    return play(loaded(rules, engine, **settings).start(seed=seed, **scripted), *actions)


def play(state, *actions):
    for action in actions:
        state.apply(action)
    return state


def legal(state, seat=None):
    return [str(action) for action in state.legal_actions(seat=state.seat if seat is None else seat)]


def course(state, length):
    """Take the first legal action this many times, and write each with its seat: "bid0 bid1 play0"."""
    steps = []
    while state.result is None and len(steps) < length:
        action = state.legal_actions()[0]
        steps.append(f"{action}{state.seat}")
        state.apply(action)
    return " ".join(steps)
