"""Pgx's side of `benchmarks.batched`. It needs only pgx and jax, so another Python can run it.

For each batch size on standard input, it plays one round and prints its steps a second of CPU time.
"""

import functools
import sys
import time

import jax
import numpy as np
import pgx
from pgx.experimental import auto_reset

STEPS = int(sys.argv[1])

env = pgx.make("connect_four")
start = jax.jit(jax.vmap(env.init))
step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))


@functools.cache
def script(count: int) -> tuple[jax.Array, list[jax.Array]]:
    """Keys, and random legal actions for each step. Working them out also compiles the step."""
    keys, dice, actions = jax.random.split(jax.random.PRNGKey(1), count), np.random.default_rng(1), []
    state = start(keys)
    for _ in range(STEPS):
        legal = np.asarray(state.legal_action_mask)
        actions.append(jax.numpy.asarray((dice.random(legal.shape) * legal).argmax(1), "int32"))
        state = step(state, actions[-1], keys)
    return keys, actions


print(f"Pgx {pgx.__version__}, JAX {jax.__version__}", flush=True)
for line in sys.stdin:
    count = int(line)
    keys, actions = script(count)
    state = jax.block_until_ready(start(keys))
    began = time.process_time()
    for action in actions:
        state = step(state, action, keys)
    jax.block_until_ready(state)
    print(count * STEPS / (time.process_time() - began), flush=True)
