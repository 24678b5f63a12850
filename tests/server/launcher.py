"""A server's process for tests and benchmarks, with the settings that the command line does not offer."""

import itertools
import json
import sys

from playtable.server.running import serve
from playtable.server.settings import Limits, Rate, Settings


def main(given):
    if seeds := given.pop("seeds", None):
        given["seeds"] = itertools.cycle(seeds).__next__
    limits = given.pop("limits", {})
    limits = {name: Rate(*value) if isinstance(value, list) else value for name, value in limits.items()}
    serve(Settings(**given, limits=Limits(**limits)), lambda url: print(url, flush=True))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
