"""The types, expressions and simple statements from which `generated.py` writes programs."""

import re

INT, FLOAT, BOOL = "int", "float", "bool"
MAYBE, PAIR, LIST, TABLE, PIECE = "int | None", "tuple[int, int]", "list[int]", "dict[int, int]", "Piece"
KINDS = (INT, INT, FLOAT, BOOL, MAYBE, PAIR, LIST, LIST, TABLE, PIECE)

PRELUDE = """\
from collections.abc import Iterator

from tests.compiler.harness import Trace, digest


class Foul(Exception):
    pass


def clip(n: int) -> int:
    return (n + 99) % 199 - 99


def at(row: list[int], place: int) -> int:
    return row[place % (2 * len(row)) - len(row)] if row else 0
"""

# In a template, <kind> is any expression of that kind, <$kind> a variable, and <a|b> one of the words.
# <small> is an integer fit to store. <new> is a fresh variable, which <over> and <test> may use.
LEAVES = {
    INT: ["<-7|-2|-1|0|1|2|3|5|12>"],
    FLOAT: ["<-2.5|-0.1|0.0|0.5|1.5|3.0>"],
    BOOL: ["(<$int> <<|>=|!=> <0|1|2>)"],
    MAYBE: ["(<$int> if <$int> % 3 else None)"],
    PAIR: ["(<$int>, <0|1|-3>)"],
    LIST: ["[<$int>, <1|4>, <$int>, <-2|0>]", "list(range(<$int> % 5))"],
    TABLE: ["{<$int> % 8: <1|-4>, <0|3>: <$int>}"],
    PIECE: ["<class>(<$int>)"],
}
EXPRESSIONS = {
    INT: [
        "(<int> <+|-> <int>)",
        "(<int> <+|-|&|^> <int>)",
        "(<int> * <int> % <1009|-64>)",
        "(<int> <//|%> (<int> or <3|-3>))",
        "(<int> <//|%> <2|-2|7|8>)",
        "((<int> << <int> % 6) % 1009)",
        "(<int> >> <int> % 70)",
        "(<-|~><int>)",
        "abs(<int>)",
        "<min|max>(<int>, <int>)",
        "(<int> if <bool> else <int>)",
        "(<int> <and|or> <int>)",
        "(<int> + <bool>)",
        "trace.note(<int>)",
        "trace.note(<int>)",
        "<int|round>(<float> % 50.0 - 25.0)",
        "(<maybe> or <int>)",
        "<pair>[<0|1|-1>]",
        "<len|sum>(<list>)",
        "at(<list>, <int>)",
        "<list>.count(<int>)",
        "<min|max>(<list>, key=lambda n: n % 3, default=<int>)",
        "sum(<over> for <new> in <source> if <test>)",
        "next((<over> for <new> in <source> if <test>), <int>)",
        "<table>.get(<int> % 8, <int>)",
        "sum(<table>.values())",
        "<piece>.<value|weight>",
        "<method>",
        "<method>",
    ],
    FLOAT: [
        "(<float> <+|-|*> <float>)",
        "(<float> <+|-|*> <int>)",
        "(<float> </|//|%> (abs(<float>) + 0.5))",
        "(<int> / <2|-3|10>)",
        "<min|max>(<float>, <float>)",
        "(<float> if <bool> else -<float>)",
    ],
    BOOL: [
        "(<int> <<|<=|==|!=|>=> <int>)",
        "(<int> <<|<=> <int> <<|!=> <int>)",
        "(<float> <<|>=|==> <int>)",
        "(<bool> <and|or|^> <bool>)",
        "(not <bool>)",
        "bool(<list>)",
        "(<maybe> <is|is not> None)",
        "(<maybe> == <maybe>)",
        "(<pair> <<|==|>=> <pair>)",
        "(<list> <<|==> <list>)",
        "(<int> <in|not in> <list>)",
        "(<int> % 8 in <table>)",
        "<any|all>(<test> for <new> in <source>)",
        "isinstance(<piece>, <class>)",
        "(<piece> is <piece>)",
    ],
    MAYBE: ["(<small> if <bool> else None)", "<table>.get(<int> % 8)", "max(<list>, default=None)"],
    PAIR: ["(<small>, <small>)", "divmod(<small>, <3|-4>)", "<min|max>(<pair>, <pair>)"],
    LIST: [
        "[<small>, <small>, <small>]",
        "(<list> + <list>)[:8]",
        "<list>[<int> % 9 - 4 : <int> % 9 - 2]",
        "<list>[:: <-1|2|-2>]",
        "sorted(<list>, key=lambda n: n % 4, reverse=<bool>)",
        "sorted(set(<list>) <&|-|^> set(<list>))[:8]",
        "[clip(<over>) for <new> in <source> if <test>][:8]",
        "[clip(m - n) for m, n in zip(<list>, <list>)]",
        "list(<table>.<keys|values>())",
        "[*<pair>, <small>]",
    ],
    TABLE: ["{<over> % 8: <new> for <new> in <source>}", "(<table> | <table>)", "dict(<table>)"],
    PIECE: ["<class>(<small>)", "(<piece> if <bool> else <piece>)"],
}
SOURCES = ["<list>", "<list>", "range(<int> % 5)", "range(<int> % 6, -2, -2)", "reversed(<list>)"]
STATEMENTS = [
    "trace.note(<int>)",
    "<$list>.sort(reverse=<bool>)",
    "<$list>.reverse()",
    "del <$list>[<int> % 4 : <int> % 6]",
    "<$table>[<int> % 8] = <small>",
    "<$table>.pop(<int> % 8, 0)",
    "<$table>.setdefault(<int> % 8, <small>)",
    "<piece>.value = <small>",
]
FAULTS = [
    "trace.note(<int> // (<$int> % 5))",
    "trace.note(<list>[<$int> % 3 - 1])",
    "trace.note(<table>[<$int> % 4])",
    "trace.note(min(<list>[<$int> % 4 :]))",
    "assert <$int> % 5 or <bool>",
    "if <$int> % 5 == 1: raise Foul",
]
FOLDS = {
    INT: "{0}",
    FLOAT: "int({0} * 4096.0)",
    BOOL: "{0}",
    MAYBE: "-100 if {0} is None else {0}",
    PAIR: "{0}[0] * 200 + {0}[1]",
    LIST: "digest({0})",
    TABLE: "digest(key * 200 + value for key, value in {0}.items())",
    PIECE: "{0}.value * 10 + {0}.weight",
}
PLACEHOLDERS = {"int": INT, "float": FLOAT, "bool": BOOL, "maybe": MAYBE}
PLACEHOLDERS |= {"pair": PAIR, "list": LIST, "table": TABLE, "piece": PIECE}
PLACEHOLDER = re.compile(r"<(\$?[a-z]+|[^ |]+(?:\|(?:is not|not in|>=|[^ |>]+))+)>")
