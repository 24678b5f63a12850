"""How large a JSON game may be. A file past any of these is refused before it is played."""

FILE_BYTES = 1_000_000
VALUES = 100_000
LEVELS = 100
ENTITIES = 10_000
SEATS = 32
MOVES = 500
# Doubles count exactly up to here.
NUMBER = 2**53
COUNT = 1_000_000
