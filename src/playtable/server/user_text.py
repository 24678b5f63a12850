"""Making people's text fit to store and to show."""

from __future__ import annotations

import re
from typing import Final

LONGEST_NAME: Final = 24
LONGEST_COMMENT: Final = 2000
LONGEST_CHAT: Final = 500

_UNSHOWABLE: Final = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, those that reorder the text around them, and those that UTF-8 cannot hold."""


def showable(text: str) -> str:
    return _UNSHOWABLE.sub("", text).strip()


def one_line(text: str, longest: int) -> str:
    return showable(" ".join(text.split()))[:longest].strip()
