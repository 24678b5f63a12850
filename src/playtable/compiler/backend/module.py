"""A whole program as LLVM assembly: its functions, its entry points, and the tables that they share."""

from __future__ import annotations

import re
from collections.abc import Hashable

from playtable.compiler import memory_map
from playtable.compiler.backend import bit_sets, ranking, searching
from playtable.compiler.backend.functions import FunctionWriter
from playtable.compiler.backend.image import Image
from playtable.compiler.backend.live_objects import Region
from playtable.compiler.backend.machine_operations import ORIGIN, SHORT_LOOP, SUPPORT
from playtable.compiler.faults import internal_error
from playtable.compiler.ir import Function, Instruction, Op, Site
from playtable.compiler.types import BOOL, FLOAT, Instance, Type

_UNLIKELY = '!1 = !{!"branch_weights", i32 1, i32 100000}'
_SHORT_LOOP = f'{SHORT_LOOP} = distinct !{{{SHORT_LOOP}, !{{!"llvm.loop.unroll.runtime.disable"}}}}'


class Module:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.layout = image.layout
        self.reachability = image.live_objects.reachability
        self.sites: list[Site] = [Site(())]
        """By number. Machine code holds only the numbers, so moving a line does not change it."""
        self.exceptions: dict[type[BaseException], int] = {}
        self._exports: list[str] = []
        self._tags: dict[Hashable, int] = {"fuel": 0, "notes": 1, "memos": 2}
        self.names = {
            function: f"@{re.sub('[^A-Za-z0-9_.]+', '_', function.name)[:60]}.{number}".replace("@", "@f.")
            for number, function in enumerate(self.reachability.bodies)
        }
        self.fallible = set(self.reachability.recursive)
        self._find_fallible()
        for body in self.reachability.bodies.values():
            for instruction in body:
                if instruction.site and instruction.site.exception and not instruction.site.is_limit:
                    self.exceptions.setdefault(instruction.site.exception, len(self.exceptions) + 1)

    def _find_fallible(self) -> None:
        count = -1
        while count < len(self.fallible):
            count = len(self.fallible)
            for function, body in self.reachability.bodies.items():
                if function not in self.fallible and any(
                    not each.handler and self.can_fail(each) for each in body
                ):
                    self.fallible.add(function)

    def can_fail(self, instruction: Instruction) -> bool:
        op = instruction.op
        if op is Op.CALL:
            return instruction.detail in self.fallible
        if op is Op.GET:
            return bool(instruction.detail.may_be_unset)
        if op is Op.NEW:
            return instruction.result is not None and not self.layout.is_by_value(instruction.result.type)
        if op is Op.MUTATES:
            return Region.GLOBAL in self.regions(instruction.operands[0].type)
        return instruction.site is not None

    def exact_types(self, of: Type) -> list[Type]:
        return list(self.layout.exact_types(of)) if isinstance(of, Instance) else [of]

    def regions(self, of: Type) -> set[Region]:
        """Where objects of a type can be. Those made during play are in the state."""
        exacts = self.exact_types(of)
        found = {each.region for exact in exacts for each in self.image.live_objects.by_type.get(exact, ())}
        return found | {Region.STATE for exact in exacts if exact in self.reachability.made}

    def site_number(self, site: Site) -> int:
        self.sites.append(site)
        return len(self.sites) - 1

    def failure(self, site: Site) -> int:
        kind = 0 if site.is_limit or site.exception is None else self.exceptions[site.exception]
        return self.site_number(site) << memory_map.CLASS_BITS | kind

    def tag(self, kind: Hashable) -> str:
        """Tells LLVM that memory of one kind, such as a field, never overlaps that of another."""
        return f"!tbaa !{3 + 2 * self._tags.setdefault(kind, len(self._tags))}"

    def value_type(self, function: Function) -> str:
        return f"{{{', '.join(leaf.llvm for leaf in self.layout.leaves(function.returns))}}}"

    def result_type(self, function: Function) -> str:
        if function in self.fallible:
            return "i32"
        leaves = self.layout.leaves(function.returns)
        return "void" if not leaves else leaves[0].llvm if len(leaves) == 1 else self.value_type(function)

    def has_outlet(self, function: Function) -> bool:
        """Whether it leaves its value in memory that the caller provides, to return its failure alone."""
        return function in self.fallible and bool(self.layout.leaves(function.returns))

    def export(self, function: Function, first: list[str] | None) -> str:
        """Give a function a symbol. `first` is the leaves of its first argument, unless callers pass it."""
        symbol = f"entry{len(self._exports)}"
        self._exports.append(self._entry(symbol, function, first))
        return symbol

    def text(self, *, has_pdep: bool) -> str:
        folded = self.image.folded_bytes()
        escaped = "".join(f"\\{byte:02x}" for byte in folded)
        parts = [
            f'@folded = internal unnamed_addr constant [{len(folded)} x i8] c"{escaped}", align 8',
            SUPPORT,
            ranking.DEFINITIONS,
            searching.DEFINITIONS,
            bit_sets.definitions(self.layout.words, has_pdep),
            *map(self._function, self.reachability.bodies),
            *self._exports,
            '!0 = !{!"memory"}',
            _UNLIKELY,
            _SHORT_LOOP,
        ]
        for number in self._tags.values():
            node = 2 + 2 * number
            parts.append(f'!{node} = !{{!"{number}", !0, i64 0}}\n!{node + 1} = !{{!{node}, !{node}, i64 0}}')
        return "\n".join(parts)

    def _function(self, function: Function) -> str:
        try:
            return FunctionWriter(self, function).text()
        except Exception as error:
            own = [
                each.site.places[0]
                for each in self.reachability.bodies[function]
                if each.site and each.site.places
            ]
            place = own[0] if own else self.reachability.called_from[function]
            raise internal_error(error, *(place[:2] if place else ())) from error

    def _entry(self, name: str, function: Function, first: list[str] | None) -> str:
        """A C function. Every number is an int64 or a double, and a failure is left in the context."""
        parameters, lines, arguments = ["ptr %base"], [], ["ptr %base"]
        for place, of in enumerate(function.parameter_types):
            for part, leaf in enumerate(self.layout.leaves(of)):
                value = f"%argument.{place}.{part}"
                if place == 0 and first is not None:
                    value = first[part]
                elif leaf.llvm in ("i1", "i32"):
                    parameters.append(f"i64 {value}.wide")
                    lines.append(f"{value} = trunc i64 {value}.wide to {leaf.llvm}")
                else:
                    parameters.append(f"{leaf.llvm} {value}")
                arguments.append(f"{leaf.llvm} {value}")

        def store(word: int, value: object) -> list[str]:
            place = f"%at{-word}"
            return [
                f"{place} = getelementptr i8, ptr %base, i64 {ORIGIN + word}",
                f"store i64 {value}, ptr {place}",
            ]

        lines += ["call void @refuel(ptr %base)", *store(memory_map.TRACE_LENGTH, 0)]
        if self.reachability.recursive:
            lines += ["%stack = call ptr @llvm.stacksave.p0()", "%stack.top = ptrtoint ptr %stack to i64"]
            lines += [
                f"%budget.place = getelementptr i8, ptr %base, i64 {ORIGIN + memory_map.STACK_BUDGET}",
                "%budget = load i64, ptr %budget.place",
                "%floor = sub i64 %stack.top, %budget",
                *store(memory_map.STACK_FLOOR, "%floor"),
            ]
            lines += store(memory_map.DEPTH, 0)
        result, leaves = self.result_type(function), self.layout.leaves(function.returns)
        if self.has_outlet(function):
            lines += [
                f"%outlet = alloca {leaves[0].llvm}",
                f"store {leaves[0].llvm} zeroinitializer, ptr %outlet",
            ]
            arguments.append("ptr %outlet")
        call = f"call fastcc {result} {self.names[function]}({', '.join(arguments)})"
        if function in self.fallible:
            lines += [f"%failure = {call}", "%status = zext i32 %failure to i64"]
            lines += [f"%value = load {leaf.llvm}, ptr %outlet" for leaf in leaves]
        else:
            lines.append(f"%value = {call}" if leaves else call)
        lines += store(memory_map.STATUS, "%status" if function in self.fallible else 0)
        returned, kind = "%value" if leaves else "0", "double" if function.returns is FLOAT else "i64"
        if function.returns is BOOL:
            lines.append("%word = zext i1 %value to i64")
            returned = "%word"
        body = "\n  ".join([*lines, f"ret {kind} {returned}"])
        return f"define {kind} @{name}({', '.join(parameters)}) nounwind {{\n  {body}\n}}"
