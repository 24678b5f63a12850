"""The process that optimises the assembly on its standard input, and leaves the code in the cache."""

from __future__ import annotations

import sys

from playtable.compiler import cache, machine_code

if __name__ == "__main__":
    key = sys.argv[1]
    with cache.reserving(key):
        if cache.fetch(key) is None:
            code = machine_code.host().emit(sys.stdin.buffer.read().decode(), optimise=True)
            # A cache that was deleted meanwhile, such as a temporary one, is not brought back.
            if cache.folder().is_dir():
                cache.keep(key, code)
