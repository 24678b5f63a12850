"""The commands and their options. Each imports its work only when it runs, to keep starting quick."""

import importlib

from playtable.cli.commands.shared import app

__all__ = ["app"]

# Help lists the commands in the order that they join the application.
for _group in ("serving", "playing", "playtesting", "workshop", "tournament", "writing"):
    importlib.import_module(f"{__name__}.{_group}")
