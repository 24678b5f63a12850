"""List, set and dict comprehensions, and generator expressions."""

# ruff: noqa: C419

from tests.compiler.harness import SEEDS, SMALL, Trace, agrees, digest, rolls


@agrees(range(5), range(3))
def test_several_loops_and_filters(size: int, gap: int) -> int:
    return digest(
        [a * 10 + b for a in range(size) if a != 1 for b in range(a, size) if b > 0 if b - a != gap]
    )


@agrees(range(1, 4), range(1, 4))
def test_transposing_a_grid(height: int, width: int) -> int:
    grid = [[row * 10 + column for column in range(width)] for row in range(height)]
    return digest(digest(line) for line in [[row[column] for row in grid] for column in range(width)])


@agrees(SEEDS)
def test_set_and_dict_comprehensions_merge_repeats(seed: int) -> int:
    latest = {face: turn for turn, face in enumerate(rolls(seed)) if turn != 2}
    return digest([*latest, *latest.values(), *sorted({turn // 3 for turn in latest.values()})])


@agrees(SMALL)
def test_the_variable_does_not_leak(n: int) -> int:
    squares = [n * n for n in range(n)]
    halves = [n / 2 for n in squares]
    return digest([n, len(halves), *squares])


@agrees(SEEDS)
def test_an_inner_variable_hides_an_outer_one(seed: int) -> int:
    return digest([sum(n for n in range(n)) + n for n in rolls(seed)])


@agrees(SEEDS)
def test_an_assignment_expression_does_leak(seed: int) -> int:
    total = 0
    running = [total := total + face for face in rolls(seed)]
    large = [half for value in running if (half := value // 2) > 5]
    return digest([total, *running, *large])


@agrees(range(5))
def test_order_of_evaluation(count: int) -> int:
    trace = Trace()
    table = {trace.note(n): trace.note(n + 10) for n in range(trace.note(count)) if trace.note(n + 20) % 2}
    return digest([len(table), trace.total])


@agrees(range(5))
def test_a_list_is_built_in_full_before_it_is_used(wanted: int) -> int:
    trace = Trace()
    found = any([trace.note(n) == wanted for n in range(4)])
    count = len([trace.note(n) for n in range(wanted)])
    for n in [trace.note(n) for n in range(wanted)]:
        trace.note(-n)
    return digest([found, count, trace.total])


@agrees(SEEDS)
def test_looping_over_a_comprehension_while_changing_its_source(seed: int) -> int:
    hand = rolls(seed)
    for card in [card for card in hand if card % 2]:
        hand.remove(card)
    return digest(hand)


@agrees(SEEDS)
def test_a_generator_expression_binds_only_its_first_source_early(seed: int) -> int:
    faces, bonus = rolls(seed), 1
    scores = (face + bonus for face in faces)
    faces, bonus = [0], 10
    return digest(scores)


@agrees(SEEDS)
def test_nested_and_starred_targets(seed: int) -> int:
    moves = [(face, (face % 2, face % 3)) for face in rolls(seed)]
    hands = [rolls(face, face) for face, _ in moves]
    return digest([face * x - y for face, (x, y) in moves] + [top + len(rest) for top, *rest in hands])


@agrees(range(4), raises=[ZeroDivisionError])
def test_counting_a_comprehension_still_meets_its_faults(n: int) -> int:
    return len([6 // (2 - k) for k in range(n)])
