"""The forms that the results of every kind of run share: JSON, and a page in a notebook."""

from __future__ import annotations

import dataclasses
import html
import json
from typing import Any


def json_of(result: Any, kind: str, version: int) -> dict[str, Any]:
    """A dataclass in lists and dicts, after its kind and the version of its format."""
    return {"kind": kind, "format": version, **json.loads(json.dumps(dataclasses.asdict(result)))}


def framed(page: str, title: str, height: int, *, scripts: bool = False) -> str:
    """Return a page in a frame, which keeps its styles and a notebook's apart."""
    sandbox = 'sandbox="allow-scripts"' if scripts else "sandbox"
    style = f"width:100%;height:{height}px;border:0"
    return f'<iframe title="{title}" {sandbox} style="{style}" srcdoc="{html.escape(page)}"></iframe>'
