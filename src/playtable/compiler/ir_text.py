"""The intermediate form as text, for tests and for whoever works on the compiler."""

from __future__ import annotations

from collections.abc import Hashable

from playtable.compiler.ir import Block, Const, Field, Function, Instruction, Op, Slot, Temp
from playtable.compiler.types import NONE, Symbol


def format_function(function: Function) -> str:
    """Return a function's reachable blocks as text, with temps, slots and blocks numbered as they appear.

    An instruction reads `result: type = op operands [detail] -> targets ! exception`, as in:

        t2: int = checked t1, 1 [add] ! OverflowError (limit)
    """
    return _Printer().function(function)


class _Printer:
    def __init__(self) -> None:
        self._numbers: dict[str, dict[Hashable, int]] = {"t": {}, "s": {}, "b": {}}

    def function(self, function: Function) -> str:
        blocks = list(function.blocks())
        labels = [self._text(block) for block in blocks]
        parameters = ", ".join(f"{self._text(each)}: {each.type}" for each in function.parameters)
        lines = [f"def {function.name}({parameters}) -> {function.returns}"]
        for label, block in zip(labels, blocks, strict=True):
            lines += [f"{label}:", *(f"  {self._instruction(each)}" for each in block.instructions)]
        return "\n".join(lines)

    def _instruction(self, instruction: Instruction) -> str:
        result, site = instruction.result, instruction.site
        words = [instruction.op.name.lower(), ", ".join(map(self._text, instruction.operands))]
        if result is not None and result.type is not NONE:
            words.insert(0, f"{self._text(result)}: {result.type} =")
        if instruction.detail is not None and instruction.op not in (
            Op.PROBE,
            Op.ATTEMPT,
            Op.TRIAL,
            Op.INDEPENDENT,
        ):
            words.append(f"[{self._text(instruction.detail)}]")
        if instruction.targets:
            words.append(f"-> {self._text(instruction.targets)}")
        if site is not None and site.exception is not None:
            words.append(f"! {site.exception.__name__}{' (limit)' if site.is_limit else ''}")
        if instruction.handler is not None:
            words.append(f"except {self._text(instruction.handler)}")
        return " ".join(filter(None, words))

    def _text(self, thing: object) -> str:
        match thing:
            case Temp():
                return self._numbered("t", thing.number)
            case Slot():
                return self._numbered("s", thing)
            case Block():
                return self._numbered("b", thing)
            case Const():
                return str(thing.type) if isinstance(thing.type, Symbol) else repr(thing.value)
            case Field():
                return f"{thing.owner}.{thing.name}"
            case Function():
                return thing.name
            case list() | tuple():
                return ", ".join(map(self._text, thing))
        return getattr(thing, "__name__", str(thing))

    def _numbered(self, prefix: str, key: Hashable) -> str:
        numbers = self._numbers[prefix]
        return f"{prefix}{numbers.setdefault(key, len(numbers))}"
