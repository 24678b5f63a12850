"""Writes random programs in the subset that are well typed, end, and stay within 64 bits.

Integers stay small because whatever is stored, passed or multiplied is first reduced by a remainder.
Programs end because lists and loops are bounded and a function calls only those written before it.
Every variable is folded into a trace when its block ends, so a wrong value or order shows in the result.

    python -m tests.compiler.generated 17    # print the program for a seed
"""

import random
import sys
from dataclasses import dataclass, field, replace

from tests.compiler.grammar import (
    BOOL,
    EXPRESSIONS,
    FAULTS,
    FLOAT,
    FOLDS,
    INT,
    KINDS,
    LEAVES,
    LIST,
    MAYBE,
    PAIR,
    PIECE,
    PLACEHOLDER,
    PLACEHOLDERS,
    PRELUDE,
    SOURCES,
    STATEMENTS,
    TABLE,
)


@dataclass
class Scope:
    variables: dict[str, str] = field(default_factory=dict)
    result: str | None = None
    in_generator: bool = False
    loops: int = 0
    depth: int = 0

    def inside(self, variables=None, *, loop=False):
        merged = self.variables | (variables or {})
        return replace(self, variables=merged, loops=self.loops + loop, depth=self.depth + 1)

    def named(self, kind):
        return [name for name, its_kind in self.variables.items() if its_kind == kind]


def indented(lines):
    return [f"    {line}" for line in lines]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.classes = ["Piece"]
        self.has_methods = False
        self.functions = []
        self.generators = []
        # Budgets for one function, which keep a program quick to compile and to read.
        self.calls_left = self.compounds_left = 0
        self.faults_left = self.random.choice([0, 0, 1, 2])

    def program(self):
        parts = [PRELUDE.splitlines(), *self.hierarchy()]
        parts += [self.function(), self.generator(), self.function(), self.root()]
        return "\n\n\n".join("\n".join(part) for part in parts) + "\n"

    def fresh(self, prefix="v"):
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, probability):
        return self.random.random() < probability

    def hierarchy(self):
        def score(extra=""):
            scope = Scope({"n": INT, "self.value": INT})
            return [
                "",
                "    def score(self, trace: Trace, n: int) -> int:",
                f"        self.value = {self.stored(INT, scope)}",
                f"        return clip({self.expression(INT, scope, 2)}{extra})",
            ]

        start = ["", "    def __init__(self, value: int) -> None:", "        self.value = value"]
        classes = [["class Piece:", "    weight = 1", *start, *score()]]
        for weight, name in enumerate(["Pawn", "Rook", "King"][: self.random.randint(1, 3)], 2):
            lines = [f"class {name}({self.random.choice(self.classes)}):", f"    weight = {weight}"]
            if self.chance(0.8):
                lines += score(self.random.choice(["", " + super().score(trace, n)"]))
            classes.append(lines)
            self.classes.append(name)
        self.has_methods = True
        return classes

    def signature(self, name, result):
        kinds = [INT, *self.random.sample(KINDS, 2)]
        parameters = {self.fresh("p"): kind for kind in kinds}
        listed = ", ".join(f"{parameter}: {kind}" for parameter, kind in parameters.items())
        self.calls_left, self.compounds_left = 1, 2
        return f"def {name}(trace: Trace, {listed}) -> {result}:", parameters

    def function(self):
        name, result = self.fresh("helper"), self.random.choice(KINDS)
        header, parameters = self.signature(name, result)
        scope = Scope(dict(parameters), result, depth=1)
        body = [*self.block(scope, 2), f"return {self.stored(result, scope)}"]
        self.functions.append((name, parameters, result))
        return [header, *indented(body)]

    def generator(self):
        name = self.fresh("moves")
        header, parameters = self.signature(name, "Iterator[int]")
        scope = Scope(dict(parameters), in_generator=True, loops=1, depth=1)
        body = [*self.block(scope, 2), f"yield {self.stored(INT, scope)}"]
        body.append(self.fill("yield from <list>[:3]", scope, 1))
        self.generators.append((name, parameters))
        return [header, *indented(body)]

    def root(self):
        scope = Scope({"a": INT, "b": INT, "x": FLOAT, "self.row": LIST, "self.table": TABLE})
        self.calls_left, self.compounds_left = 2, 3
        body = ["trace = Trace()", "self.row, self.table = self.row[:5] + [a], self.table | {b % 8: a}"]
        for name, parameters, result in self.functions:
            variable = self.fresh()
            body.append(f"{variable}: {result} = {self.call(name, parameters, scope)}")
            scope.variables[variable] = result
        body.append(f"trace.note(digest({self.call(*self.generators[0], scope)}))")
        inherited = dict(scope.variables)
        body += [*self.block(scope, 4), *self.folds(inherited), "return trace.total"]
        return [
            "class Root:",
            "    def __init__(self) -> None:",
            "        self.row = [3, -1, 4]",
            "        self.table = {2: 7, 0: -5}",
            "",
            "    def run(self, a: int, b: int, x: float) -> int:",
            *indented(indented(body)),
        ]

    def block(self, scope, length):
        known = set(scope.variables)
        lines = [line for _ in range(length) for line in self.statement(scope)]
        return lines + self.folds({name: kind for name, kind in scope.variables.items() if name not in known})

    def folds(self, variables):
        return [f"trace.note({FOLDS[kind].format(name)})" for name, kind in variables.items()]

    def body(self, scope, variables=None, *, loop=False):
        inner = scope.inside(variables, loop=loop)
        lines = self.folds(variables or {}) + self.block(inner, self.random.randint(1, 2))
        if loop and self.chance(0.6):
            jump = [self.fill("if <bool>:", inner, 1), self.fill("    <break|continue>", inner, 0)]
            lines += [*jump, self.fill("trace.note(<int>)", inner, 1)]
        return indented(lines)

    def statement(self, scope):
        forms = [self.declaration, self.declaration, self.assignment, self.assignment, self.change]
        if scope.depth < 3 and self.compounds_left and self.chance(0.5):
            self.compounds_left -= 1
            forms = [self.branch, self.narrowing, self.match, self.handler]
            if scope.loops < 2:
                forms += [self.for_loop, self.for_loop, self.while_loop]
        if scope.result or scope.in_generator:
            forms.append(self.hand_back)
        if self.faults_left and self.chance(0.1):
            self.faults_left -= 1
            # Some inputs must get past the fault, or the rest of the program goes untested.
            return ["if trace.total % 3 == 0:", *indented([self.fill(self.random.choice(FAULTS), scope, 1)])]
        return self.random.choice(forms)(scope)

    def declaration(self, scope):
        name, kind = self.fresh(), self.random.choice(KINDS)
        annotation = f": {kind}" if kind in (MAYBE, PIECE) or self.chance(0.2) else ""
        line = f"{name}{annotation} = {self.stored(kind, scope)}"
        scope.variables[name] = kind
        return [line]

    def assignment(self, scope):
        name, kind = self.random.choice(list(scope.variables.items()))
        if kind == INT and self.chance(0.4):
            return [f"{name}, {self.random.choice(scope.named(INT))} = {self.stored(PAIR, scope)}"]
        return [f"{name} = {self.stored(kind, scope)}"]

    def change(self, scope):
        if scope.named(LIST) and self.chance(0.4):
            row = self.random.choice(scope.named(LIST))
            growth = self.random.choice([".append(<small>)", ".insert(<int>, <small>)", " += [<small>]"])
            return [f"if len({row}) < 8:", self.fill(f"    {row}{growth}", scope, 2)]
        return [self.fill(self.random.choice(STATEMENTS), scope, 2)]

    def hand_back(self, scope):
        if scope.result:
            action = f"return {self.stored(scope.result, scope)}"
        else:
            action = "return" if self.chance(0.2) else f"yield {self.stored(INT, scope)}"
        return [self.fill("if <bool>:", scope, 2), f"    {action}"]

    def branch(self, scope):
        lines = [self.fill("if <bool>:", scope, 3), *self.body(scope)]
        if self.chance(0.3):
            lines += [self.fill("elif <bool>:", scope, 2), *self.body(scope)]
        return lines + self.otherwise(scope)

    def otherwise(self, scope):
        return ["else:", *self.body(scope)] if self.chance(0.3) else []

    def narrowing(self, scope):
        found, value = self.fresh(), self.fresh()
        header = self.fill(f"if ({found} := <maybe>) is not None:", scope, 2)
        return [header, f"    {value} = clip({found} + 1)", *self.body(scope, {value: INT})]

    def for_loop(self, scope):
        first, second = self.fresh(), self.fresh()
        if self.chance(0.6):
            header, variables = f"for {first} in <source>:", {first: INT}
        else:
            pairs = ["enumerate(<list>)", "list(<table>.items())", "zip(<list>, <source>)"]
            header = f"for {first}, {second} in {self.random.choice(pairs)}:"
            variables = {first: INT, second: INT}
        return [self.fill(header, scope, 2), *self.body(scope, variables, loop=True), *self.otherwise(scope)]

    def while_loop(self, scope):
        counter = self.fresh("turn")
        header = self.fill(f"while {counter} < <2|4> and (<bool> or {counter} == 0):", scope, 2)
        loop = [header, f"    {counter} += 1", *self.body(scope, loop=True)]
        return [f"{counter} = 0", *loop, *self.otherwise(scope)]

    def match(self, scope):
        first, second, rest = self.fresh(), self.fresh(), self.fresh()
        subject, cases = self.random.choice(
            [
                ("<int> % 5", {"0 | 3": {}, f"{first} if <bool>": {first: INT}}),
                ("<maybe>", {"None": {}, "0 | 1": {}}),
                ("<pair>", {f"(0 | 1, {first})": {first: INT}, f"({second}, _) if <bool>": {second: INT}}),
                ("<list>", {"[]": {}, f"[{first}, _, *{rest}]": {first: INT, rest: LIST}}),
                ("<piece>", {f"<class>(value={first}) if <bool>": {first: INT}, "<class>()": {}}),
            ]
        )
        lines = []
        for pattern, variables in (cases | ({"_": {}} if self.chance(0.4) else {})).items():
            lines += [self.fill(f"case {pattern}:", scope, 1), *self.body(scope.inside(), variables)]
        return [self.fill(f"match {subject}:", scope, 2), *indented(lines)]

    def handler(self, scope):
        risk = self.fill(self.random.choice(FAULTS), scope, 1)
        caught = "except (ArithmeticError, LookupError, ValueError, AssertionError, Foul):"
        return [
            "try:",
            *self.body(scope),
            f"    {risk}",
            caught,
            "    trace.note(-1)",
            *self.otherwise(scope),
        ]

    def stored(self, kind, scope, depth=2):
        text = self.expression(kind, scope, depth)
        return {INT: f"clip({text})", FLOAT: f"{text} % 64.0"}.get(kind, text)

    def call(self, name, parameters, scope):
        arguments = [(parameter, self.stored(kind, scope, 1)) for parameter, kind in parameters.items()]
        if self.chance(0.3):
            self.random.shuffle(arguments)
            return f"{name}(trace, {', '.join(f'{parameter}={value}' for parameter, value in arguments)})"
        return f"{name}(trace, {', '.join(value for _, value in arguments)})"

    def may_call(self, scope):
        allowed = self.calls_left > 0 and scope.loops < 2 and self.chance(0.3)
        self.calls_left -= allowed
        return allowed

    def expression(self, kind, scope, depth):
        if depth <= 0 or self.chance(0.15):
            return self.leaf(kind, scope)
        callable_ = [(name, parameters) for name, parameters, result in self.functions if result == kind]
        if callable_ and self.may_call(scope):
            return self.call(*self.random.choice(callable_), scope)
        return self.fill(self.random.choice(EXPRESSIONS[kind]), scope, depth - 1)

    def leaf(self, kind, scope):
        if scope.named(kind) and self.chance(0.75):
            return self.random.choice(scope.named(kind))
        text = self.fill(self.random.choice(LEAVES[kind]), scope, 0)
        return f"({text})" if text.startswith("-") else text

    def fill(self, template, scope, depth):
        item = self.fresh("item") if "<new>" in template else ""
        within = scope.inside({item: INT}, loop=True)

        def part(match):
            match word := match[1]:
                case "new":
                    return item
                case "over":
                    return f"({item} + {self.expression(INT, within, depth)})"
                case "test":
                    return f"({item} % 3 != 1) == {self.expression(BOOL, within, depth)}"
                case "small":
                    return self.stored(INT, scope, depth)
                case "class":
                    return self.random.choice(self.classes)
                case "method":
                    return self.fill(
                        "<piece>.score(trace, <small>)" if self.has_methods else "<int>", scope, depth
                    )
                case "source" if self.generators and self.may_call(scope):
                    return self.call(*self.random.choice(self.generators), scope)
                case "source":
                    return self.fill(self.random.choice(SOURCES), scope, depth)
            if "|" in word:
                return self.random.choice(word.split("|"))
            kind = PLACEHOLDERS[word.removeprefix("$")]
            if word.startswith("$") and scope.named(kind):
                return self.random.choice(scope.named(kind))
            return self.expression(kind, scope, depth)

        return PLACEHOLDER.sub(part, template)


def generate(seed):
    """The source of a module whose `Root().run(a, b, x)` takes two small integers and a float."""
    return Writer(seed).program()


if __name__ == "__main__":
    print(generate(int(sys.argv[1])), end="")
