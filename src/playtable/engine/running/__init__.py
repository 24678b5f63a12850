"""Playing by action numbers, under CPython or as machine code."""
