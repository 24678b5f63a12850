"""Parsing expressions."""

import random

import pytest

from playtable.bagel.expressions import Array, Call, ExpressionError, Literal, Member, Name, names, parse


@pytest.mark.parametrize(
    ("text", "grouped"),
    [
        ("a ? b : c ? d : e", "a ? b : (c ? d : e)"),
        ("a or b ? c : d", "(a or b) ? c : d"),
        ("a or b and c", "a or (b and c)"),
        ("a and b == c", "a and (b == c)"),
        ("a < b < c", "(a < b) < c"),
        ("a in b || c", "a in (b || c)"),
        ("a - b + c || d", "((a - b) + c) || d"),
        ("a + b * c % d", "a + ((b * c) % d)"),
        ("not a == b", "(not a) == b"),
        ("-a * b", "(-a) * b"),
        ("-a ^ b", "-(a ^ b)"),
        ("a ^ b ^ c", "a ^ (b ^ c)"),
        ("a ^ -b", "a ^ (-b)"),
        ("a ^ b!", "a ^ fac(b)"),
        ("a[0].b!", "fac((a[0]).b)"),
        ("sqrt a + b", "sqrt(a) + b"),
        ("abs -a ^ 2", "abs(-(a ^ 2))"),
        ("abs(a) ^ 2", "(abs(a)) ^ 2"),
        ("a!=b", "a != b"),
    ],
)
def test_operators_bind_as_the_language_says(text, grouped):
    assert parse(text) == parse(grouped)


def test_literals_names_and_calls():
    assert parse("""[1e2, .5, 'it\\'s', "\\u00e9", true, order, not_in.length, max(очки, 2)]""") == Array(
        (
            *map(Literal, [100, 0.5, "it's", "é", True]),
            Name("order"),
            Member(Name("not_in"), "length"),
            Call("max", (Name("очки"), Literal(2))),
        )
    )


def test_an_argument_may_share_a_function_s_name():
    assert list(names(parse("round > 3 and sum(round) == sum"))) == ["round", "round", "sum"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "ends where a value"),
        ("a = 1", "cannot assign"),
        ("f(x) = x", "unknown function"),
        ("a; b", '";"'),
        ("random(3)", "Shuffle"),
        ("a && b", 'write "and"'),
        ("flor(a)", 'Did you mean "floor"?'),
        ("pow(a)", "takes 2 arguments, not 1"),
        ("a b", "character 3"),
        ("'a", "never closed"),
        ("1e400", "too large"),
        pytest.param("(" * 101 + "1" + ")" * 101, "100 levels", id="brackets"),
        pytest.param("-" * 50_000 + "1", "100 levels", id="signs"),
        pytest.param("1" + "+1" * 5_000, "100 levels", id="chain"),
    ],
)
def test_a_mistake_is_explained(text, words):
    with pytest.raises(ExpressionError) as caught:
        parse(text)
    assert words in str(caught.value)


def test_any_run_of_tokens_parses_or_is_explained():
    tokens = [
        *"ab1()[],.?:!^-+*<='\"\\ ",
        "==",
        "||",
        " and ",
        " not ",
        " in ",
        "abs",
        "min",
        "1e",
        "\0",
        "²",
    ]
    dice, parsed = random.Random(2), 0
    for _ in range(5_000):
        text = "".join(dice.choices(tokens, k=dice.randint(1, 7)))
        try:
            tree = parse(text)
        except ExpressionError:
            continue
        assert parse(f"({text})") == tree
        parsed += 1
    assert parsed > 200
