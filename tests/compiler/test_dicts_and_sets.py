"""Dicts, sets and frozen sets."""

# ruff: noqa: B033, SIM118

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, digest, rolls

POINTS = {3: 30, -1: 10, 0: 5, 2: 20}
CORNERS = frozenset({(0, 0), (0, 2), (2, 0), (2, 2)})


def contents(table: dict[int, int]) -> int:
    return digest(key * 1000 + value for key, value in table.items())


@agrees(SMALL, raises=[KeyError])
def test_reading_a_key(key: int) -> int:
    return POINTS[key]


@agrees(SMALL)
def test_get_and_membership(key: int) -> int:
    return digest([POINTS.get(key, -1), POINTS.get(key) is None, key in POINTS, key not in POINTS.keys()])


@agrees(SEEDS)
def test_keys_keep_the_place_of_their_first_insertion(seed: int) -> int:
    last_seen = {}
    for turn, face in enumerate(rolls(seed)):
        last_seen[face] = turn
    return digest([*last_seen, *last_seen.values(), *reversed(last_seen), len(last_seen)])


@agrees(SMALL, raises=[KeyError])
def test_a_deleted_key_comes_back_at_the_end(key: int) -> int:
    table = dict(POINTS)
    del table[key]
    table[9] = 1
    table[key] = 2
    return contents(table)


@agrees(SMALL, BOTH, raises=[KeyError])
def test_pop_and_popitem(key: int, lenient: bool) -> int:
    table = POINTS.copy()
    taken = table.pop(key, -1) if lenient else table.pop(key)
    last, value = table.popitem()
    return digest([taken, last, value, contents(table)])


@agrees(SEEDS)
def test_setdefault_groups_items(seed: int) -> int:
    groups = {}
    for turn, face in enumerate(rolls(seed)):
        groups.setdefault(face % 3, []).append(turn)
    return digest(key + digest(turns) for key, turns in groups.items())


@agrees(SMALL)
def test_merging(key: int) -> int:
    table = {key: 1, 2: 2, 0: 3}
    merged = table | POINTS
    alias = table
    table |= {7: key}
    table.update({0: 4, 8: 8})
    return digest([contents(merged), contents(alias), contents({**POINTS, key: 6})])


@agrees(SEEDS)
def test_ways_to_make_a_dict(seed: int) -> int:
    faces = rolls(seed)
    made = [dict(zip(faces, range(8), strict=True)), dict.fromkeys(faces, 7), dict(enumerate(faces))]
    made[2].clear()
    made[2][seed] = 1
    return digest(contents(table) for table in made)


@agrees(range(3), range(3))
def test_dict_equality_ignores_order(a: int, b: int) -> int:
    return digest([{a: 1, b: 2} == {2: 2, 1: 1}, {a: b} != {1: 1}, bool({n: n for n in range(a)})])


@agrees((1, 9, 100, 3000), (1, 64, 2**32))
def test_many_insertions_and_deletions(count: int, stride: int) -> int:
    table: dict[int, int] = {}
    for n in range(count):
        key = (n * n % 257 - 128) * stride
        if key in table and n % 3:
            del table[key]
        else:
            table[key] = table.get(key, 0) + n
    return contents(table)


@agrees(SEEDS)
def test_compound_keys_compare_by_value(seed: int) -> int:
    visits: dict[tuple[int | None, tuple[int, ...], frozenset[int]], int] = {}
    for face in rolls(seed, 12):
        key = (face % 2 or None, tuple(range(face % 2)), frozenset([face % 3, 2 - face % 3]))
        visits[key] = visits.get(key, 0) + 1
    return digest(visits.values())


@agrees((-0.0, 0.0, 0.5, 1.0))
def test_both_zeros_are_one_key(x: float) -> int:
    return {0.0: 1, 0.5: 2}.get(x, 3)


@agrees(SEEDS)
def test_values_may_change_during_a_loop(seed: int) -> int:
    table, trace = dict(enumerate(rolls(seed, 4))), Trace()
    for key, value in table.items():
        table[(key + 1) % 4] += trace.note(value)
    return digest([trace.total, contents(table)])


@agrees(SMALL, BOTH, raises=[RuntimeError])
def test_keys_may_not_change_during_a_loop(n: int, add: bool) -> int:
    table = dict(POINTS)
    for key in table:
        if key == n and add:
            table[50] = 1
        elif key == n:
            del table[key]
    return len(table)


@agrees(SEEDS)
def test_adding_and_discarding(seed: int) -> int:
    seen = set()
    for face in rolls(seed):
        seen.add(face)
        seen.discard(face - 1)
    return digest([*sorted(seen), len(seen), 3 in seen, bool(seen)])


@agrees(SMALL, raises=[KeyError])
def test_removing_from_a_set(n: int) -> int:
    free = {-1, 0, 2, 2}
    free.remove(n)
    return digest(sorted(free))


@agrees(SEEDS)
def test_set_operators_and_their_methods(seed: int) -> int:
    a, b = set(rolls(seed, 4)), set(rolls(seed + 1, 4))
    methods = [a.union(b), a.intersection([1, 2, 3]), a.difference(b), a.symmetric_difference(b)]
    return digest(digest(sorted(result)) for result in [a | b, a & b, a - b, a ^ b, *methods])


@agrees(SEEDS)
def test_changing_a_set_in_place(seed: int) -> int:
    free = set(range(1, 7))
    alias, before = free, free.copy()
    free -= set(rolls(seed, 3))
    free |= {8, 9}
    free ^= {1, 9}
    free &= set(range(2, 20))
    free.update([seed, 30])
    free.difference_update([3])
    alias -= alias - before
    before.clear()
    return digest([*sorted(alias), len(before), alias is free])


@agrees(range(8), range(8))
def test_subsets(i: int, j: int) -> int:
    a, b = {n for n in range(3) if i >> n & 1}, {n for n in (2, 1, 0) if j >> n & 1}
    return digest([a == b, a != b, a <= b, a < b, a >= b, a > b, a.issubset(b), a.isdisjoint(b)])


@agrees(SEEDS)
def test_folds_take_a_set_as_it_is(seed: int) -> int:
    faces = set(rolls(seed, 4))
    tests = [any(face > 5 for face in faces), all(face > 1 for face in faces), all(faces)]
    return digest([*tests, sum(faces), min(faces), max(faces), sum(face * face for face in faces)])


@agrees(SEEDS)
def test_a_set_made_from_a_set_shows_no_order(seed: int) -> int:
    faces = set(rolls(seed))
    return digest(sorted({face // 2 for face in faces}) + sorted(-face for face in faces))


@agrees(range(3), range(3))
def test_frozen_sets(row: int, column: int) -> int:
    held = CORNERS
    before = held
    held |= {(row, column)}
    return digest([len(held), len(before), (row, column) in CORNERS, held == CORNERS, len(held - {(0, 0)})])
