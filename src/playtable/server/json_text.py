"""Writing JSON that browsers and PostgreSQL both read."""

from __future__ import annotations

import json
import re
from typing import Final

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
