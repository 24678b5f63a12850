"""`raise`, `assert` and `try`."""

from tests.compiler.harness import SEEDS, SMALL, Trace, agrees, digest, rolls


class Foul(Exception):
    pass


class Revoke(Foul):
    pass


def referee(n: int) -> int:
    if n == 0:
        raise Foul
    if n == 1:
        raise Revoke(f"seat {n} must follow suit")
    if n == 2:
        raise ValueError("no such card")
    return [7, 8][n - 3] // {3: 1, 4: 0}[n] if n > 0 else {-1: 5}[n]


def descend(trace: Trace, depth: int, n: int) -> int:
    trace.note(depth)
    result = referee(n) if depth == 0 else descend(trace, depth - 1, n)
    return trace.note(result)


CALLS = range(-2, 6)


@agrees(CALLS, raises=[Foul, Revoke, ValueError, KeyError, IndexError, ZeroDivisionError])
def test_each_exception_keeps_its_class(n: int) -> int:
    return referee(n)


@agrees(SMALL, raises=[AssertionError])
def test_an_assertions_message_is_worked_out_only_on_failure(n: int) -> int:
    hand = [1, 2]
    assert n > 0, f"cannot play {hand.pop()}"
    return n + len(hand)


@agrees(CALLS)
def test_the_first_matching_handler_wins(n: int) -> int:
    try:
        return referee(n)
    except Revoke:
        return -1
    except (Foul, ValueError):
        return -2
    except LookupError:
        return -3
    except ArithmeticError:
        return -4


@agrees(CALLS, raises=[ValueError, IndexError, ZeroDivisionError])
def test_other_exceptions_pass_through(n: int) -> int:
    try:
        return referee(n)
    except (Foul, KeyError):
        return -1


@agrees(CALLS)
def test_changes_before_the_exception_are_kept(n: int) -> int:
    trace, stage = Trace(), 0
    try:
        stage = 1
        stage = 10 + descend(trace, 3, n)
        stage += 100
    except Exception:
        stage = -stage
    return digest([stage, trace.total])


@agrees(range(4), raises=[Foul])
def test_else_runs_on_success_and_is_not_guarded(n: int) -> int:
    try:
        if n == 0:
            raise Foul
    except Foul:
        return -1
    else:
        if n == 1:
            raise Foul
        n += 10
    return n


@agrees(CALLS, raises=[ZeroDivisionError])
def test_nested_handlers_raise_again(n: int) -> int:
    trace = Trace()
    try:
        try:
            trace.note(referee(n))
        except Foul:
            trace.note(1)
            raise
        except (LookupError, ValueError):
            trace.note(2)
            raise Foul("illegal") from None
    except Revoke:
        trace.note(3)
    except Foul:
        trace.note(4)
    return trace.total


@agrees(SEEDS)
def test_leaving_try_by_break_and_continue(seed: int) -> int:
    hand, missed = rolls(seed, 5), 0
    for face in range(1, 7):
        try:
            hand.remove(face)
            if len(hand) < 3:
                break
        except ValueError:
            missed += 1
            continue
        missed *= 2
    return digest([missed, *hand])


@agrees(range(3), raises=[IndexError])
def test_a_handler_ends_with_its_block(n: int) -> int:
    hand = [4, 5]
    for _ in range(2):
        try:
            if hand[n] == 4:
                break
        except IndexError:
            break
    return hand[n]


@agrees(CALLS)
def test_catching_from_a_comprehension_and_a_sort_key(n: int) -> int:
    seats = [3, -1]
    try:
        seats = [referee(seat) for seat in sorted([3, n], key=referee)]
    except Exception:
        seats.append(n)
    return digest(seats)


@agrees((1, 3000))
def test_caught_exceptions_do_not_use_up_the_call_depth(times: int) -> int:
    trace = Trace()
    for _ in range(times):
        try:
            descend(trace, 4, 0)
        except Foul:
            trace.note(9)
    return trace.total


class OverdrawnError(Exception):
    def __init__(self, amount):
        super().__init__(f"{amount} short")
        self.amount = amount


@agrees(range(4))
def test_an_exception_carries_its_attributes_past_another(amount: int) -> int:
    try:
        try:
            if amount:
                raise OverdrawnError(amount)
        finally:
            try:
                raise OverdrawnError(50)
            except OverdrawnError as inner:
                extra = inner.amount
    except OverdrawnError as error:
        return error.amount * 100 + extra
    return extra
