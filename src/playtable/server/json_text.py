"""Writing JSON that browsers and PostgreSQL both read."""

from __future__ import annotations

import json
import re
from typing import Final

import pydantic_core

_STRING_OR_CONSTANT: Final = re.compile(r'"(?:[^"\\]|\\.)*"|Infinity|NaN')
_VALID: Final = {"Infinity": "1e999", "NaN": "null"}
_strict = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)


def to_json(value: object) -> str:
    """Return compact JSON, in ASCII. An infinite score is written as a number that is read back as one."""
    try:
        return _strict.encode(value)
    except ValueError:
        lax = json.dumps(value, separators=(",", ":"))
        return _STRING_OR_CONSTANT.sub(lambda found: _VALID.get(found[0], found[0]), lax)


def picture_json(picture: object) -> str:
    """Return a picture as JSON that need not be ASCII, several times faster than `to_json`."""
    try:
        return pydantic_core.to_json(picture, inf_nan_mode="null").decode()
    except ValueError:  # Text with a lone surrogate, which only an escape can carry.
        return to_json(picture)
