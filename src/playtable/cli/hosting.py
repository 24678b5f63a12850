"""What the terminal shows while the server runs, and opening the lobby."""

from __future__ import annotations

import logging
import os
import sys
import threading
import webbrowser

from playtable.cli.output.terminal import is_conversation, say, warn
from playtable.server.addresses import is_loopback
from playtable.server.running import serve
from playtable.server.settings import Settings
from playtable.server.storage.database import name_of, url_of


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(self.format(record), {logging.INFO: "dim", logging.WARNING: "yellow"}.get(record.levelno, "red"))


def host_tables(settings: Settings, may_open: bool) -> None:
    def announce(url: str) -> None:
        say(f"Playtable is at {url}", "bold")
        if settings.watch:
            say("Save the rules or their cards, and open tables follow.")
        elif settings.public_url is None and is_loopback(settings.host):
            say(
                "Only this computer can reach it. For phones and friends on your network, add: --host 0.0.0.0"
            )
        elif settings.public_url is None:
            say("Anyone on your network can open that address, on a phone too.")
        say(f"Tables are kept in {name_of(url_of(settings.database))}. Ctrl-C stops the server.", "dim")
        sys.stdout.flush()
        if may_open and settings.public_url is None and is_conversation() and _has_display():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    logging.getLogger().addHandler(_Log())
    logging.getLogger("playtable").setLevel(logging.INFO)
    serve(settings, announce)


def _has_display() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    if "SSH_CONNECTION" in os.environ:
        return False
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
