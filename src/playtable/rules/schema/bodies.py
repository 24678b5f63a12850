"""Reading the statements and expressions of one function into a flow graph."""

from __future__ import annotations

import ast
import builtins
import collections
import functools
from collections.abc import Iterable, Sequence
from types import FunctionType, NoneType
from typing import TYPE_CHECKING, Any, Final

from playtable.compiler.inference.declarations import mangled
from playtable.compiler.live import evaluate_annotation, namespace_of
from playtable.compiler.source import Definition
from playtable.rules.schema.flows import Fact, Known, Signature, Var
from playtable.rules.source.authors import is_authors

if TYPE_CHECKING:
    from playtable.rules.schema.reading import Reader

CONSTRUCTORS: Final = ("__init__", "__post_init__")
_DISPLAYS: Final[dict[type, type]] = {
    **dict.fromkeys((ast.List, ast.ListComp, ast.GeneratorExp), list),
    **dict.fromkeys((ast.Set, ast.SetComp), set),
    **dict.fromkeys((ast.Dict, ast.DictComp), dict),
    ast.Tuple: tuple,
}


class Body:
    """Reads one function. The order of its statements matters only where a name is plainly bound afresh."""

    def __init__(
        self,
        reader: Reader,
        function: FunctionType,
        signature: Signature,
        names: collections.ChainMap[str, Var],
    ) -> None:
        self.reader, self.flows, self.operations = reader, reader.flows, reader.operations
        self.function, self.signature, self.names = function, signature, names
        self.module, self.enclosing = namespace_of(function)
        self.moves: list[ast.expr] = []
        self.depth = 0
        """How many branches and loops are round the statement."""

    def read(self, definition: Definition) -> None:
        self._at(definition)
        if definition.args.vararg is not None:
            self.names[definition.args.vararg.arg] = self.operations.list_of(self.signature.rest, tuple)
        if isinstance(definition, ast.Lambda):
            self.flows.flow(self.value(definition.body), self.signature.result)
        else:
            self._block(definition.body, 0)

    def _at(self, node: ast.stmt | ast.expr) -> None:
        self.operations.where = f"{self.function.__code__.co_filename}:{node.lineno}"

    def _mangled(self, name: str) -> str:
        owner = self.function.__qualname__.rpartition(".")[0].rpartition(".")[2]
        return mangled(name, type(owner, (), {})) if name.startswith("__") else name

    # Statements

    def _block(self, statements: Sequence[ast.stmt], nesting: int = 1) -> None:
        self.depth += nesting
        for place, statement in enumerate(statements):
            self._at(statement)
            match statement:
                case ast.Expr(ast.Call(ast.Attribute(attr="shuffle"), [listed])):
                    taken = [listed]
                case ast.Assign(_, value):
                    taken = value.elts if isinstance(value, ast.Tuple) else [value]
                case _:
                    taken = []
            self.moves = [
                each
                for each in taken
                if isinstance(each, ast.Attribute | ast.Subscript)
                and any(_empties(later, ast.unparse(each)) for later in statements[place:])
            ]
            self._statement(statement)
        self.depth -= nesting

    def _statement(self, statement: ast.stmt) -> None:
        flows, operations = self.flows, self.operations
        match statement:
            case ast.Assign(targets, value):
                assigned = self.value(value)
                for target in targets:
                    self._assign(target, assigned, self.depth == 0)
            case ast.AnnAssign(target, annotation, value):
                declared = evaluate_annotation(ast.unparse(annotation), self.module, self.enclosing)
                self._assign(target, self.value(value) if value else Var(), self.depth == 0, declared)
            case ast.AugAssign(target, operator, value):
                held, other = self.value(target), self.value(value)
                operations.merge(held, other)
                operations.extensions.append((held, other))
                self._change(held, True)
                self._assign(target, self._arithmetic(ast.BinOp(target, operator, value), held, other), False)
            case ast.Delete(targets):
                for target in targets:
                    if isinstance(target, ast.Subscript):
                        self._change(self.value(target.value), True)
            case ast.For(target, listed, body, orelse):
                source = self.value(listed)
                self._assign(target, operations.items(source), True)
                self._block([*body, *orelse])
                match body:
                    case [ast.Expr(ast.Call(ast.Attribute(kept, "append"), [_]))]:
                        operations.extensions.append((self.value(kept), source))
            case ast.Return(value) if value is not None:
                flows.flow(self.value(value), self.signature.result)
            case ast.FunctionDef(name):
                flows.flow(self._inner_function(statement), self._name(name))
            case ast.ClassDef():
                pass
            case _:
                self._parts(statement)

    def _parts(self, node: ast.AST) -> None:
        for _, part in ast.iter_fields(node):
            if isinstance(part, list) and part and isinstance(part[0], ast.stmt):
                self._block(part)
            else:
                for each in part if isinstance(part, list) else [part]:
                    if isinstance(each, ast.expr):
                        self.value(each)
                    elif isinstance(each, ast.AST):
                        self._parts(each)

    def _change(self, var: Var, is_resized: bool) -> None:
        if self.function is not type(self.reader.game).__init__:
            self.operations.change(var, is_resized)

    def _assign(self, target: ast.expr, value: Var, is_fresh: bool, annotation: Any = None) -> None:
        flows, operations = self.flows, self.operations
        match target:
            case ast.Name(name):
                if is_fresh or name not in self.names:
                    self.names[name] = Var()
                flows.declare(annotation, flows.flow(value, self.names[name]))
            case ast.Attribute(owner, name):
                held, name = self.value(owner), self._mangled(name)
                operations.assign(held, name, value)
                self.reader.lines.setdefault(name, operations.where)
                is_own = held is next(iter(self.signature.parameters.values()), None)
                if not (is_own and self.function.__name__ in CONSTRUCTORS):
                    self.reader.assigned.add(name)
                if annotation is not None:
                    flows.watch(
                        held,
                        lambda cls: (
                            isinstance(cls, type) and flows.declare(annotation, flows.field(cls, name))
                        ),
                    )
            case ast.Subscript(owner, ast.Slice()):
                operations.merge(held := self.value(owner), value)
                operations.extensions.append((held, value))
                self._change(held, True)
            case ast.Subscript(owner, key):
                operations.put(held := self.value(owner), self.value(key), value)
                self._change(held, False)
            case ast.Tuple(parts) | ast.List(parts):
                is_exact = not any(isinstance(part, ast.Starred) for part in parts)
                for place, part in enumerate(parts):
                    if isinstance(part, ast.Starred):
                        self._assign(part.value, operations.copy(value, list), is_fresh)
                    else:
                        self._assign(
                            part, operations.index(value, None, place if is_exact else None), is_fresh
                        )

    # Expressions

    def value(self, node: ast.expr) -> Var:
        found = self._value(node)
        if node in self.moves:
            self.reader.moved.add(found)
        return found

    def _value(self, node: ast.expr) -> Var:
        flows, operations = self.flows, self.operations
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Attribute(owner, name):
                operations.is_reflective |= name == "__dict__"
                return operations.attribute(self.value(owner), self._mangled(name))
            case ast.Constant(constant):
                return flows.lift(constant, Var())
            case ast.Call():
                return self._call(node)
            case ast.Subscript(owner, ast.Slice() as span):
                self._parts(span)
                return operations.copy(self.value(owner), None, _is_remainder(span))
            case ast.Subscript(owner, key):
                place = key.value if isinstance(key, ast.Constant) and type(key.value) is int else None
                (held := self.value(owner)).is_indexed = True
                return operations.index(held, self.value(key), place)
            case ast.Compare(left, comparisons, others):
                sides = [self.value(side) for side in (left, *others)]
                if isinstance(comparisons[0], ast.Eq | ast.NotEq):
                    for one, other in (sides[:2], sides[1::-1]):
                        operations.is_seat_if(one, other, Fact.SEAT)
                return flows.new(bool)
            case ast.BinOp(left, _, right):
                return self._arithmetic(node, self.value(left), self.value(right))
            case ast.BoolOp(_, parts):
                return flows.join(map(self.value, parts))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
                return flows.lift(-number, Var())
            case ast.UnaryOp(operator, operand):
                held = self.value(operand)
                return flows.new(bool) if isinstance(operator, ast.Not) else self._computed(held)
            case ast.IfExp(test, first, second):
                self.value(test)
                return flows.join([self.value(first), self.value(second)])
            case ast.NamedExpr(target, value):
                self._assign(target, held := self.value(value), False)
                return held
            case ast.Tuple(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                return operations.tuple_of([self.value(part) for part in parts])
            case ast.List(parts) | ast.Set(parts) | ast.Tuple(parts):
                made = operations.list_of(Var(), _DISPLAYS[type(node)])
                for part in parts:
                    if isinstance(part, ast.Starred):
                        operations.merge(made, source := self.value(part.value))
                        source.copies += (made,)
                    else:
                        operations.put(made, None, self.value(part))
                return made
            case ast.Dict(keys, values):
                made = operations.list_of(Var(), dict)
                for entry, item in zip(keys, values, strict=True):
                    if entry is None:
                        operations.merge(made, self.value(item))
                    else:
                        operations.put(made, self.value(entry), self.value(item))
                return made
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.Starred(listed):
                return operations.items(self.value(listed))
            case ast.Lambda():
                return self._inner_function(node)
            case ast.Yield(value) | ast.YieldFrom(value) if value is not None:
                given = self.value(value)
                flows.flow(
                    operations.list_of(given) if isinstance(node, ast.Yield) else given, self.signature.result
                )
                return Var()
        self._parts(node)
        return flows.new(str, Fact.UNLISTED) if isinstance(node, ast.JoinedStr) else flows.new(Fact.UNLISTED)

    def _name(self, name: str) -> Var:
        if name not in self.names:
            self.names.maps[-1][name] = found = Var()
            if name not in self.function.__code__.co_varnames:
                for space in (self.enclosing, self.module, vars(builtins)):
                    if name in space:
                        return self.flows.lift(space[name], found)
        return self.names[name]

    def _inner_function(self, definition: Definition) -> Var:
        signature = Signature(
            {each.arg: Var() for each in [*definition.args.args, *definition.args.kwonlyargs]}
        )
        Body(self.reader, self.function, signature, self.names.new_child(dict(signature.parameters))).read(
            definition
        )
        return self.flows.new(Known(signature))

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> Var:
        operations, made = self.operations, self.flows.collection(_DISPLAYS[type(node)])
        result, sources = self.flows.new(made), []
        self.names = self.names.new_child()
        for loop in node.generators:
            sources.append(self.value(loop.iter))
            self._assign(loop.target, operations.items(sources[-1]), True)
            for test in loop.ifs:
                self.value(test)
        if isinstance(node, ast.DictComp):
            operations.put(result, self.value(node.key), self.value(node.value))
        else:
            operations.put(result, None, self.value(node.elt))
            loop, *others = node.generators
            sources[0].copies += (result,)
            if not others and not loop.ifs and ast.unparse(node.elt) != ast.unparse(loop.target):
                operations.if_per_seat(sources[0], made.keys, Fact.EACH_SEAT)
        self.names = self.names.parents
        return result

    def _computed(self, *operands: Var, facts: Iterable[Fact] = (Fact.AMOUNT,)) -> Var:
        """Return the result of arithmetic on anything but collections."""
        result = Var()

        def combine(value: object) -> None:
            if value is int or value is bool:
                self.flows.add(result, int, *facts)
            elif value is str or value is Fact.UNLISTED:
                self.flows.add(result, value, Fact.UNLISTED)
            elif isinstance(value, type) and value is not NoneType:
                self.flows.add(result, value)

        for operand in operands:
            self.flows.watch(operand, combine)
        return result

    def _arithmetic(self, node: ast.BinOp, left: Var, right: Var) -> Var:
        flows, operations, result = self.flows, self.operations, Var()
        match node:
            case ast.BinOp(_, ast.Mod(), divisor) if getattr(divisor, "value", None) == flows.players:
                return self._computed(left, facts=())
            case ast.BinOp(_, ast.Mod(), divisor) if not isinstance(divisor, ast.Constant):
                operations.when(right, Fact.SEAT_COUNT, result := self._computed(left, facts=()), Fact.SEAT)
                return result
            case ast.BinOp(ast.Constant(1), ast.Sub(), _) | ast.BinOp(_, ast.BitXor(), ast.Constant(1)):
                result = self._computed(left, right, facts=() if flows.players == 2 else [Fact.AMOUNT])
                operations.when(flows.join([left, right]), Fact.SEAT, result, Fact.SEAT)
                return result
            case ast.BinOp(_, ast.BitOr() | ast.BitAnd() | ast.BitXor(), _):
                flows.watch(left, lambda value: value is int and flows.add(result, Fact.AMOUNT))
                return flows.flow(operations.copy(flows.join([left, right]), None, False), result)
        held = [Var(), Var()]
        is_repeat = isinstance(node.op, ast.Mult)
        if is_repeat and isinstance(node.right, ast.List):
            left, right = right, left
        result = self._computed(left) if is_repeat else self._computed(left, right)
        for operand, kept in zip((left, right), held, strict=True):
            operations.each_collection(operand, functools.partial(flows.add, kept))
            operand.copies += (result,)
        joined = operations.copy(flows.join(held), None, False)
        if is_repeat:
            operations.each_collection(
                joined, lambda made: operations.when(right, Fact.SEAT_COUNT, made.keys, Fact.EACH_SEAT)
            )
        elif isinstance(node.op, ast.Div):
            flows.add(result, float)
        return flows.flow(joined, result)

    def _call(self, node: ast.Call) -> Var:
        operations = self.operations
        arguments = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super")), name):
                own = self.enclosing.get("__class__", object)
                inherited = next((vars(base)[name] for base in own.__mro__[1:] if name in vars(base)), None)
                callee = Known(inherited, True) if isinstance(inherited, FunctionType) else NoneType
                return operations.call(self.flows.new(callee), arguments, keywords)
            case ast.Attribute(owner, name):
                if name == "shuffle":  # Even on an object that was not followed, it may be the game's.
                    operations.shuffled += arguments
                    for written, given in zip(node.args, arguments, strict=True):
                        self.reader.suspects.append(
                            (given, [getattr(each, "attr", "") for each in ast.walk(written)])
                        )
                elif name == "log" and "to" not in keywords:
                    for mention in (each for text in node.args for each in ast.walk(text)):
                        if isinstance(mention, ast.Name):
                            self._name(mention.id).is_announced = True
                held = self.value(owner)
                if self.function is type(self.reader.game).__init__ and name == "append" and arguments:
                    operations.put(held, None, arguments[0])
                    return Var()
                return operations.call_method(held, self._mangled(name), arguments, keywords)
            case ast.Call(ast.Name("getattr"), [owner, name, *_]):
                return operations.call(self._methods_named(self.value(owner), name), arguments, keywords)
        return operations.call(self.value(node.func), arguments, keywords)

    def _methods_named(self, owner: Var, name: ast.expr) -> Var:
        """Return the methods that a computed name, such as `f"do_{effect}"`, may stand for."""
        match name:
            case ast.JoinedStr([ast.Constant(str() as start), *_]) | ast.BinOp(ast.Constant(str() as start)):
                prefix = start
            case _:
                prefix = ""
        found = Var()

        def gather(cls: object) -> None:
            for base in filter(is_authors, cls.__mro__ if isinstance(cls, type) else ()):
                for called, member in vars(base).items():
                    if isinstance(member, FunctionType) and called.startswith(prefix) and called[:2] != "__":
                        self.flows.add(found, Known(member, True))

        self.flows.watch(owner, gather)
        return found


def _is_remainder(span: ast.Slice) -> bool:
    """Whether a slice is what is left of a deck, as `[5:]` and `[:-5]` are, and not a deal such as `[:5]`."""
    if span.lower is None:
        return span.upper is None or isinstance(span.upper, ast.UnaryOp)
    return span.upper is None and span.step is None and not isinstance(span.lower, ast.UnaryOp)


def _empties(statement: ast.stmt, listed: str) -> bool:
    """Whether a statement clears the list that is written `listed`, or puts another in its place."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner, "clear"))):
            return ast.unparse(owner) == listed
        case ast.Assign([target]) | ast.Delete([target]):
            targets = target.elts if isinstance(target, ast.Tuple) else [target]
            return any(ast.unparse(each).removesuffix("[:]") == listed for each in targets)
    return False
