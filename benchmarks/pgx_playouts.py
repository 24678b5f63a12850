"""Pgx's side of `benchmarks.speed`. It needs only pgx and jax, so another Python can run it.

For each game, batch size and count of batches on standard input, it plays them and prints the CPU seconds.
"""

import functools
import sys
import time
from collections.abc import Callable

import jax
import pgx


@functools.cache
def player(name: str, size: int) -> Callable[[jax.Array], jax.Array]:
    """Plays a batch to its end in one compiled loop. XLA drops the observations, which nothing reads."""
    env = pgx.make(name)

    def step(carried):
        state, key = carried
        key, own = jax.random.split(key)
        counts = state.legal_action_mask.cumsum(axis=1)
        places = jax.random.uniform(own, (size, 1)) * counts[:, -1:]
        return jax.vmap(env.step)(state, (counts > places).argmax(axis=1)), key

    @jax.jit
    def play(key: jax.Array) -> jax.Array:
        state = jax.vmap(env.init)(jax.random.split(key, size))
        state, _ = jax.lax.while_loop(lambda carried: ~carried[0].terminated.all(), step, (state, key))
        return state.terminated

    return play


print(f"Pgx {pgx.__version__} on JAX {jax.__version__}", flush=True)
for line in sys.stdin:
    name, size, count = line.split()
    play, keys = player(name, int(size)), [jax.random.PRNGKey(seed) for seed in range(int(count))]
    began = time.process_time()
    jax.block_until_ready([play(key) for key in keys])
    print(time.process_time() - began, flush=True)
