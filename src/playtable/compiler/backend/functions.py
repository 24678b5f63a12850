"""One function as LLVM assembly: its variables, arithmetic, calls and control.

A function that can fail returns a failure number: 0, or else the site and class of the exception.
Once it is inlined, LLVM turns that into a plain jump.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from playtable.compiler import memory_map
from playtable.compiler.backend import objects
from playtable.compiler.backend.assembler import Assembler, Leaves
from playtable.compiler.backend.layout import WORD
from playtable.compiler.backend.machine_operations import ORIGIN, SHORT_LOOP, TEMPLATES, WHOLE
from playtable.compiler.ir import Block, Function, Instruction, Op, Site, Slot
from playtable.compiler.primitives import Inlining
from playtable.compiler.types import BOOL, FLOAT

if TYPE_CHECKING:
    from playtable.compiler.backend.module import Module

_BASE = f"ptr noalias align 8 dereferenceable({1 << 20}) %base"
_EAGER = ' "function-inline-threshold"="900"'
_HINTS = {
    Inlining.NEVER: " noinline",
    Inlining.IF_SHORT: "",
    Inlining.EAGERLY: " inlinehint",
    Inlining.ALWAYS: " alwaysinline",
}


class FunctionWriter(Assembler):
    def __init__(self, module: Module, function: Function) -> None:
        super().__init__(module)
        self.function = function
        self.result = module.result_type(function)
        self.variables: dict[Slot, list[str]] = {}
        self.flags: dict[Slot, str] = {}
        self.outlets: list[str] = []
        self.loops = function.loops()
        self.block = function.entry
        self.depth: tuple[str, str] | None = None

    def text(self) -> str:
        function, module = self.function, self.module
        for parameter in function.parameters:
            count = len(self.layout.leaves(parameter.type))
            self.values[parameter.number] = [f"%p{parameter.number}.{part}" for part in range(count)]
        self.begin("start")
        self.do(f"%origin = getelementptr i8, ptr %base, i64 {ORIGIN}")
        self._declare_variables()
        if function in module.reachability.recursive:
            self._guard_recursion()
        self.do(f"br label %{self.label_of(function.entry)}")
        self._write_blocks()
        for handler in sorted(self.landings, key=lambda handler: handler is None):
            self._write_landing(handler)
        outlet = ["ptr noalias %outlet"] if module.has_outlet(function) else []
        parameters = ", ".join([_BASE, *self.typed(function.parameters), *outlet])
        hint = _HINTS[function.inlining]
        head = (
            f"define internal fastcc {self.result} {module.names[function]}({parameters}) nounwind{hint} {{"
        )
        return "\n".join([head, self.lines[0], *self.outlets, *self.lines[1:], "}"])

    def _declare_variables(self) -> None:
        self.do("%caught = alloca i32")
        for instruction in self.module.reachability.bodies[self.function]:
            slot = instruction.detail
            if instruction.op is Op.LOAD:
                if slot not in self.variables:
                    self.variables[slot] = [
                        self.let(f"alloca {leaf.llvm}") for leaf in self.layout.leaves(slot.type)
                    ]
                if instruction.site is not None and slot not in self.flags:
                    self.flags[slot] = self.let("alloca i1")
                    self.do(f"store i1 false, ptr {self.flags[slot]}")

    def _guard_recursion(self) -> None:
        counter = self.in_context(memory_map.DEPTH)
        depth = self.load_leaf(WORD, counter, "depth")
        self.depth = counter, depth
        self.store_leaf(WORD, counter, self.let(f"add i64 {depth}, 1"), "depth")
        stack = self.let(f"ptrtoint ptr {self.let('call ptr @llvm.stacksave.p0()')} to i64")
        floor = self.load_leaf(WORD, self.in_context(memory_map.STACK_FLOOR), "floor")
        tests = (
            self.let(f"icmp sge i64 {depth}, {memory_map.DEEPEST}"),
            self.let(f"icmp ult i64 {stack}, {floor}"),
        )
        too_deep = Site((), RecursionError, "maximum recursion depth exceeded", is_limit=True)
        self.fail_if(self.let(f"or i1 {tests[0]}, {tests[1]}"), None, self.module.failure(too_deep))
        endless = Site((), TimeoutError, "this recursion seems never to end", is_limit=True, is_final=True)
        self.fail_if(self.let(f"icmp slt i64 {self._burn('1')}, 0"), None, self.module.failure(endless))

    def _write_blocks(self) -> None:
        for block in self.function.blocks():
            self.begin(self.label_of(block))
            self.block = block
            for instruction in block.instructions:
                if instruction.op in objects.WRITERS:
                    leaves = objects.WRITERS[instruction.op](self, instruction)
                else:
                    leaves = _WRITERS[instruction.op](self, instruction)
                if instruction.result is not None:
                    self.values[instruction.result.number] = leaves or ()

    def _write_landing(self, handler: Block | None) -> None:
        ways = self.landings[handler]
        self.begin(self.label_of(("landing", handler)))
        failure = self.let(f"phi i32 {', '.join(f'[{failure}, %{label}]' for label, failure, _ in ways)}")
        if any(site for _, _, site in ways):
            site = self.let(f"phi i32 {', '.join(f'[{site}, %{label}]' for label, _, site in ways)}")
            self.do(f"call void @note_site(ptr %base, i32 {site})")
        if handler is None:
            self._leave(failure)
        else:
            self.do(f"store i32 {failure}, ptr %caught")
            self.do(f"br label %{self.label_of(handler)}")

    def _leave(self, result: str) -> None:
        if self.depth is not None:
            self.store_leaf(WORD, *self.depth, "depth")
        self.do(f"ret {self.result} {result}")

    # Instructions

    def _load(self, instruction: Instruction) -> Leaves:
        slot = instruction.detail
        if instruction.site is not None:
            self.raise_unless(self.let(f"load i1, ptr {self.flags[slot]}"), instruction)
        pairs = zip(self.layout.leaves(slot.type), self.variables[slot], strict=True)
        return [self.let(f"load {leaf.llvm}, ptr {variable}") for leaf, variable in pairs]

    def _store(self, instruction: Instruction) -> None:
        slot = instruction.detail
        if slot in self.variables:
            for value, variable in zip(self.typed(instruction.operands), self.variables[slot], strict=True):
                self.do(f"store {value}, ptr {variable}")
        if slot in self.flags:
            self.do(f"store i1 true, ptr {self.flags[slot]}")

    def _raw(self, instruction: Instruction) -> Leaves | None:
        name, operands = instruction.detail, instruction.operands
        if name in TEMPLATES:
            return [self.let(TEMPLATES[name].format(*map(self.word, operands)))]
        assert instruction.result is not None
        arguments = ", ".join(["ptr %base", *self.typed(operands)])
        for leaf in self.layout.leaves(instruction.result.type):
            return [self.let(f"call {leaf.llvm} @{name}({arguments})")]
        self.do(f"call void @{name}({arguments})")
        return None

    def _checked(self, instruction: Instruction) -> Leaves:
        operands = ", ".join(self.typed(instruction.operands))
        kind = self.layout.leaves(instruction.operands[0].type)[0].llvm
        pair = self.let(f"call {{{kind}, i1}} @llvm.s{instruction.detail}.with.overflow.{kind}({operands})")
        self.raise_if(self.let(f"extractvalue {{{kind}, i1}} {pair}, 1"), instruction)
        return [self.let(f"extractvalue {{{kind}, i1}} {pair}, 0")]

    def _burn(self, amount: str) -> str:
        tank = self.in_context(memory_map.FUEL)
        left = self.let(f"sub i64 {self.load_leaf(WORD, tank, 'fuel')}, {amount}")
        self.store_leaf(WORD, tank, left, "fuel")
        return left

    def _tick(self, instruction: Instruction) -> None:
        left = self._burn(self.word(instruction.operands[0]))
        if instruction.site is not None:
            self.raise_if(self.let(f"icmp slt i64 {left}, 0"), instruction)

    def _noted_site(self, instruction: Instruction) -> int:
        site = instruction.site
        return self.module.site_number(site) if site is not None and site.places else 0

    def _call(self, instruction: Instruction) -> Leaves:
        callee, module = instruction.detail, self.module
        kind, fails = module.result_type(callee), callee in module.fallible
        arguments = ["ptr %base", *self.typed(instruction.operands)]
        leaves, whole = self.layout.leaves(callee.returns), module.value_type(callee)
        if module.has_outlet(callee):
            outlet = f"%outlet{len(self.lines)}"
            self.outlets.append(f"  {outlet} = alloca {whole}")
            arguments.append(f"ptr {outlet}")
        call = f"call fastcc {kind} {module.names[callee]}({', '.join(arguments)})"
        call += _EAGER if instruction.is_repeated else ""
        if kind == "void":
            self.do(call)
            return ()
        result = self.let(call)
        if not fails:
            parts = range(len(leaves))
            return (
                [result]
                if len(leaves) == 1
                else [self.let(f"extractvalue {kind} {result}, {at}") for at in parts]
            )
        self.fail_if(
            self.let(f"icmp ne i32 {result}, 0"), instruction.handler, result, self._noted_site(instruction)
        )
        return [
            self.let(f"load {leaf.llvm}, ptr {self._part_of(outlet, whole, at)}")
            for at, leaf in enumerate(leaves)
        ]

    def _part_of(self, outlet: str, whole: str, place: int) -> str:
        return self.let(f"getelementptr {whole}, ptr {outlet}, i32 0, i32 {place}")

    def _call_linked(self, instruction: Instruction) -> Leaves:
        assert instruction.result is not None and instruction.site is not None
        returns = instruction.result.type
        number = list(self.module.reachability.links).index(instruction.detail)
        other = self.let(
            f"load ptr, ptr {self.in_context(memory_map.LINKED_BASE)}, {self.module.tag('link')}"
        )
        entry = self.let(
            f"load ptr, ptr {self.in_context(memory_map.LINKS + 8 * number)}, {self.module.tag('link')}"
        )
        arguments = [
            f"i64 {self.let(f'zext {value} to i64')}" if value.startswith("i1 ") else value
            for value in self.typed(instruction.operands)
        ]
        kind = "double" if returns is FLOAT else "i64"
        result = self.let(f"call {kind} {entry}({', '.join([f'ptr {other}', *arguments])})")
        status = self.let(f"load i64, ptr {self.offset(other, ORIGIN + memory_map.STATUS)}")
        self.fail_if(self.let(f"icmp ne i64 {status}, 0"), None, self.module.failure(instruction.site))
        if returns is BOOL:
            return [self.let(f"icmp ne i64 {result}, 0")]
        return [result] if self.layout.leaves(returns) else []

    # Terminators

    def _targets(self, instruction: Instruction) -> list[str]:
        return [f"label %{self.label_of(target)}" for target in instruction.targets]

    def _switch(self, value: str, default: str, cases: dict[int, str]) -> None:
        listed = " ".join(f"i32 {at}, {to}" for at, to in sorted(cases.items()))
        self.do(f"switch i32 {value}, {default} [{listed}]")

    def _switch_on_choice(self, instruction: Instruction) -> None:
        *targets, default = self._targets(instruction)
        numbers = map(self.layout.symbol_number, instruction.detail)
        self._switch(self.word(instruction.operands[0]), default, dict(zip(numbers, targets, strict=True)))

    def _switch_on_class(self, instruction: Instruction) -> None:
        *targets, default = self._targets(instruction)
        numbers = self.layout.class_numbers
        groups = zip(instruction.detail, targets, strict=True)
        cases = {numbers[exact]: target for group, target in groups for exact in group if exact in numbers}
        self._switch(objects.class_number(self, instruction), default, cases)

    def _catch(self, instruction: Instruction) -> None:
        matched, unmatched = self._targets(instruction)
        forget = self.label_of(len(self.lines))
        failure = self.let(f"trunc i64 {self.word(instruction.operands[0])} to i32")
        kind = self.let(f"and i32 {failure}, {(1 << memory_map.CLASS_BITS) - 1}")
        caught = [
            number for cls, number in self.module.exceptions.items() if issubclass(cls, instruction.detail)
        ]
        self._switch(kind, unmatched, dict.fromkeys(caught, f"label %{forget}"))
        self.begin(forget)
        self.do(f"store i64 0, ptr {self.in_context(memory_map.TRACE_LENGTH)}")
        self.do(f"br {matched}")

    def _goes_round(self, instruction: Instruction) -> bool:
        return any(self.block in self.loops.get(target, ()) for target in instruction.targets)

    def _jump(self, instruction: Instruction) -> None:
        is_loop = self._goes_round(instruction)
        self.do(f"br {self._targets(instruction)[0]}" + (f", !llvm.loop {SHORT_LOOP}" if is_loop else ""))

    def _branch(self, instruction: Instruction) -> None:
        marks = WHOLE if instruction.detail else ""
        if self._goes_round(instruction):
            marks += f", !llvm.loop {SHORT_LOOP}"
        self.do(f"br i1 {self.word(instruction.operands[0])}, {', '.join(self._targets(instruction))}{marks}")

    def _return(self, instruction: Instruction) -> None:
        parts, whole = self.typed(instruction.operands), self.module.value_type(self.function)
        if self.function in self.module.fallible:
            for place, part in enumerate(parts):
                self.do(f"store {part}, ptr {self._part_of('%outlet', whole, place)}")
            self._leave("0")
        elif len(parts) < 2:
            self._leave("".join(self.leaves(instruction.operands[0])))
        else:
            result = "poison"
            for place, part in enumerate(parts):
                result = self.let(f"insertvalue {whole} {result}, {part}, {place}")
            self._leave(result)

    def _raise(self, instruction: Instruction) -> None:
        assert instruction.site is not None
        if instruction.op is Op.RAISE:
            failure = str(self.module.failure(instruction.site))
        else:
            failure = self.let(f"trunc i64 {self.word(instruction.operands[0])} to i32")
        self.do(f"br label %{self.landing(instruction.handler, failure)}")


_WRITERS: dict[Op, Callable[[FunctionWriter, Instruction], Leaves | None]] = {
    Op.LOAD: FunctionWriter._load,
    Op.STORE: FunctionWriter._store,
    Op.RAW: FunctionWriter._raw,
    Op.CHECKED: FunctionWriter._checked,
    Op.CHECK: lambda asm, it: asm.raise_unless(asm.word(it.operands[0]), it),
    Op.CALL: FunctionWriter._call,
    Op.CALL_LINKED: FunctionWriter._call_linked,
    Op.TICK: FunctionWriter._tick,
    Op.INDEPENDENT: lambda asm, it: None,
    Op.CAUGHT: lambda asm, it: [asm.let(f"zext i32 {asm.let('load i32, ptr %caught')} to i64")],
    Op.JUMP: FunctionWriter._jump,
    Op.BRANCH: FunctionWriter._branch,
    Op.SWITCH: FunctionWriter._switch_on_choice,
    Op.CLASS_SWITCH: FunctionWriter._switch_on_class,
    Op.CATCH: FunctionWriter._catch,
    Op.RETURN: FunctionWriter._return,
    Op.RAISE: FunctionWriter._raise,
    Op.RERAISE: FunctionWriter._raise,
    Op.UNREACHABLE: lambda asm, it: asm.do("unreachable"),
}
