"""What lowering makes of small functions, read as text."""

from playtable.compiler.ir import Op
from playtable.compiler.ir_text import format_function
from playtable.compiler.lowering.core.worklist import Mode
from playtable.compiler.lowering.syntax.entries import lower_program


def lowered(root):
    """The text of `root.run`, which is what its entry point calls."""
    entry = lower_program(root, ["run"], None, Mode(), collects=False).entries["run"]
    (call,) = (each for each in entry.entry.instructions if each.op is Op.CALL)
    return format_function(call.detail)


class Counter:
    def __init__(self):
        self.total = 0

    def run(self, step: int) -> int:
        if step > 0:
            self.total += step
        return self.total


class Halves:
    def run(self, number: int) -> int:
        return number // 2


class Squares:
    def run(self, count: int) -> int:
        return sum(number * number for number in range(count))


class Guarded:
    def run(self, number: int) -> int:
        try:
            return 12 // number + number
        except ArithmeticError:
            return 0


def test_a_function_prints_as_typed_blocks():
    assert lowered(Counter()).splitlines() == [
        "def Counter.run(t0: Counter, t1: int) -> int",
        "b0:",
        "  t2: bool = raw t1, 0 [sgt]",
        "  branch t2 -> b1, b3",
        "b1:",
        "  t3: int = get t0 [Counter.total] ! AttributeError",
        "  t4: int = checked t3, t1 [add] ! OverflowError (limit)",
        "  mutates t0 ! RuntimeError (limit)",
        "  set t0, t4 [Counter.total]",
        "  jump -> b2",
        "b2:",
        "  t5: int = get t0 [Counter.total] ! AttributeError",
        "  return t5",
        "b3:",
        "  jump -> b2",
    ]


def test_dividing_by_a_power_of_two_is_a_shift():
    assert "t2: int = raw t1, 1 [ashr]" in lowered(Halves())


def test_a_generator_inside_sum_makes_no_list():
    text = lowered(Squares())
    assert "[mul]" in text
    assert "list" not in text


def test_a_handler_covers_a_fault_but_not_a_limit():
    lines = lowered(Guarded()).splitlines()
    (division,) = (line for line in lines if "[floor_divide]" in line)
    (addition,) = (line for line in lines if "[add]" in line)
    assert "except" in division
    assert "except" not in addition
