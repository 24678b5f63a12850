"""Generator functions: laziness, early exits and delegation."""

from collections.abc import Iterable, Iterator

from tests.compiler.harness import SEEDS, SMALL, Trace, agrees, digest, rolls


def neighbours(cell: int) -> Iterator[int]:
    if cell % 3 > 0:
        yield cell - 1
    if cell % 3 < 2:
        yield cell + 1
    for other in (cell - 3, cell + 3):
        if 0 <= other < 9:
            yield other


def until_six(faces: Iterable[int]) -> Iterator[int]:
    for face in faces:
        if face == 6:
            return
        yield face
    yield 0


def noted(trace: Trace, count: int) -> Iterator[int]:
    trace.note(-1)
    for n in range(count):
        yield trace.note(n)
        trace.note(-2)
    trace.note(-3)


def doublings(n: int) -> Iterator[int]:
    while True:
        yield n
        n *= 2


class Piece:
    def moves(self, cell: int) -> Iterable[int]:
        yield cell + 1


class Leaper(Piece):
    def moves(self, cell: int) -> Iterable[int]:
        yield from super().moves(cell)
        yield cell * 2


class Rock(Piece):
    def moves(self, cell: int) -> Iterable[int]:
        return []


@agrees(range(9))
def test_several_yields(cell: int) -> int:
    return digest(neighbours(cell))


@agrees(SEEDS)
def test_return_ends_only_the_generator(seed: int) -> int:
    return digest([*until_six(rolls(seed, 4)), 99])


@agrees(range(4))
def test_generator_and_loop_take_turns(count: int) -> int:
    trace = Trace()
    for n in noted(trace, count):
        trace.note(n + 100)
    return trace.total


@agrees(range(5), range(5))
def test_break_abandons_and_continue_resumes(skip: int, stop: int) -> int:
    trace = Trace()
    for n in noted(trace, 4):
        if n == skip:
            continue
        if n == stop:
            break
        trace.note(50)
    else:
        trace.note(60)
    return trace.total


@agrees(range(1, 9))
def test_returning_from_an_endless_generator(start: int) -> int:
    for n in doublings(start):
        if n > 40:
            return n + start
    return -1


@agrees(range(9))
def test_one_generator_nested_in_itself_by_its_caller(cell: int) -> int:
    return digest(near * 10 + far for near in neighbours(cell) for far in neighbours(near) if far != cell)


@agrees(range(9))
def test_yield_from_any_iterable(cell: int) -> int:
    def everything() -> Iterator[int]:
        yield from until_six(neighbours(cell))
        yield from [cell, cell]
        yield from range(cell % 3)
        yield from (-n for n in neighbours(cell))

    return digest(everything())


@agrees(SEEDS)
def test_overridden_generators(seed: int) -> int:
    pieces = [Piece(), Leaper(), Rock()]
    return digest(move for face in rolls(seed) for move in pieces[face % 3].moves(face))


@agrees(range(9))
def test_builtins_take_generators(cell: int) -> int:
    folds = [sum(neighbours(cell)), max(neighbours(cell)), len(set(neighbours(cell))), 4 in neighbours(cell)]
    return digest([*folds, *sorted(neighbours(cell)), *tuple(neighbours(cell)), next(neighbours(cell))])


@agrees(range(6))
def test_searches_stop_the_generator_at_the_answer(wanted: int) -> int:
    trace = Trace()
    found = [
        any(n == wanted for n in noted(trace, 4)),
        all(n < wanted for n in noted(trace, 4)),
        wanted in noted(trace, 4),
    ]
    return digest([*found, next((n for n in noted(trace, 4) if n > wanted), -1), trace.total])


@agrees(SMALL)
def test_arguments_are_worked_out_at_once_and_the_body_later(n: int) -> int:
    trace = Trace()
    waiting = noted(trace, trace.note(n))
    n = trace.note(2)
    return digest([sum(waiting), n, trace.total])


@agrees(SEEDS)
def test_a_generator_sees_changes_made_by_its_loop(seed: int) -> int:
    gold, bought = 12, []

    def affordable() -> Iterator[int]:
        for price in rolls(seed):
            if price <= gold:
                yield price

    for price in affordable():
        gold -= price
        bought.append(price)
    return digest(bought)


@agrees(range(9))
def test_zipping_two_generators(cell: int) -> int:
    return digest(a * 100 + b for a, b in zip(neighbours(cell), doublings(cell), strict=False))


@agrees(range(4), raises=[ZeroDivisionError])
def test_a_generators_handler_does_not_cover_the_loops_body(n: int) -> int:
    def guarded() -> Iterator[int]:
        try:
            yield 6 // n
        except ZeroDivisionError:
            yield 1

    total = 0
    for share in guarded():
        total += 12 // (share - 3)
    return total
