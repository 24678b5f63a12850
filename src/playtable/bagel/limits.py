"""How large a JSON game may be. A file past any of these is refused, where possible before it is played."""

FILE_BYTES = 1_000_000
VALUES = 100_000
LEVELS = 100
ENTITIES = 10_000
SEATS = 32
MOVES = 500
# Doubles count exactly up to here.
NUMBER = 2**53
COUNT = 1_000_000

# Of the loops inside other loops, between one action and the next. Either takes a few seconds at most.
STEPS = 5_000_000
COMPILED_STEPS = 100_000_000
# Of one value that play has made: its items and letters at any depth, and its levels.
VALUE_SIZE = 1_000_000
VALUE_LEVELS = 150
