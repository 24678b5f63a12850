"""Servers for tests and benchmarks, with the settings that the command line does not offer.

For each line of input it forks one, so that the imports are paid for once. It prints the server's process id,
then its address, and when the server has ended its exit status.
"""

import itertools
import json
import os
import sys
import traceback

from playtable.server.running import serve
from playtable.server.settings import Limits, Rate, Settings


def run(given, environment):
    os.environ.update(environment)
    if seeds := given.pop("seeds", None):
        given["seeds"] = itertools.cycle(seeds).__next__
    limits = given.pop("limits", {})
    limits = {name: Rate(*value) if isinstance(value, list) else value for name, value in limits.items()}
    serve(Settings(**given, limits=Limits(**limits)), lambda url: print(url, flush=True))


def main():
    import alembic.command  # noqa: F401

    for line in sys.stdin:
        if (child := os.fork()) == 0:
            print(os.getpid(), flush=True)
            try:
                run(*json.loads(line))
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


if __name__ == "__main__":
    main()
