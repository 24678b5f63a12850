"""The switch for the long forms of tests, and the folder `../shared`, whose games some tests read."""

import os
from pathlib import Path

import pytest

IS_THOROUGH = os.environ.get("PLAYTABLE_THOROUGH") == "1"

SHARED = Path(os.environ.get("PLAYTABLE_SHARED", Path(__file__).parents[2] / "shared"))
PROTOTYPES = SHARED / "prototypes"

needs_shared = pytest.mark.skipif(not PROTOTYPES.is_dir(), reason=f"there is no folder {PROTOTYPES}")
