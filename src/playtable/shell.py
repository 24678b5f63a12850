"""Writing a command so that it can be pasted into a shell."""

from __future__ import annotations

import re
import shlex
import sys
from typing import Final

_BARE_ON_WINDOWS: Final = re.compile(r"[\w+=:./\\-]+")
_BEFORE_QUOTE: Final = re.compile(r'(\\*)("|$)')


def shell_words(*words: object) -> str:
    """Return the words joined by spaces, each quoted if this platform's shell needs that."""
    quote = _for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _for_windows(word: str) -> str:
    """Quote as both cmd.exe and PowerShell read it. `subprocess.list2cmdline` leaves `<` and `&` bare."""
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    # A program's own parser halves the backslashes that come before a quote.
    return '"' + _BEFORE_QUOTE.sub(lambda found: 2 * found[1] + 2 * found[2], word) + '"'
