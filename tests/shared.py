"""The folder `../shared`, whose prototypes and reference games some tests read."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("PLAYTABLE_SHARED", Path(__file__).parents[2] / "shared"))
PROTOTYPES = SHARED / "prototypes"

needs_shared = pytest.mark.skipif(not PROTOTYPES.is_dir(), reason=f"there is no folder {PROTOTYPES}")
