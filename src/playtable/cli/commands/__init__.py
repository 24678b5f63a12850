"""The commands, a file each. To add one, write its file and name it in `_COMMANDS`.

A command imports whatever is slow to load, such as the engine, inside its function, to keep starting quick.
"""

import importlib

from playtable.cli.commands.app import app

__all__ = ["app"]

_COMMANDS = (
    "serve games play replay playtest new compare tune tournament train print export "
    "check perft convert schema tables"
)
"""In the order that help lists them."""

for _command in _COMMANDS.split():
    importlib.import_module(f"{__name__}.{_command}")
