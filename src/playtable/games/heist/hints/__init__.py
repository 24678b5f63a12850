"""What bots are told about good play. It changes no rule, and reads only what the whole table knows.

Everything is priced in actions: a step towards a goal is worth about 1.
"""

from typing import Final

LOOKAHEAD: Final = 3
"""The estimate allows for the guard's next phase, so longer imagined games mostly add noise."""

GUIDANCE: Final = 0.4
