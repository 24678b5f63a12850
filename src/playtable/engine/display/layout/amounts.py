"""Steppers: for bundles of goods, as in a trade, and for one number among many, as in a bid."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence

from playtable.engine.display.layout.picking import Picking
from playtable.engine.display.layout.recipes import Pick
from playtable.rules.schema.nodes import titled
from playtable.scene import MUTED, Button, Click, Column, Row, Text, Widget
from playtable.scene.parts import goods_icon


def steppers(picking: Picking, verb: str) -> tuple[Widget, Click | None]:
    """Return steppers for the bundles that come next in a verb's actions, and the click that takes them.

    No step leads where no legal action can be reached. The click is None until the amounts are legal.
    """
    options = {_amounts(bundles): bundles for bundles in picking.bundles(verb)}
    bundles = next(iter(options.values()))
    options = {amounts: each for amounts, each in options.items() if len(amounts) == len(_amounts(bundles))}
    least = tuple(map(min, zip(*options, strict=True)))

    def is_on_the_way(amounts: Sequence[int]) -> bool:
        is_enough = len(amounts) == len(least) and all(map(operator.ge, amounts, least))
        return is_enough and any(all(map(operator.le, amounts, each)) for each in options)

    noted = tuple(map(int, re.findall(r"-?[0-9]+", picking.amounts)))
    now = noted if is_on_the_way(noted) else least

    def step(place: int, change: int, label: str) -> Button:
        amounts = (*now[:place], now[place] + change, *now[place + 1 :])
        click = picking.setting(verb, " ".join(map(str, amounts))) if is_on_the_way(amounts) else None
        return Button("+" if change > 0 else "\N{MINUS SIGN}", click, kind="small", label=label, width=30)

    rows, place = [], 0
    for bundle in bundles:
        heading, cells = titled(bundle.parameter), []
        for good, _ in bundle.amounts:
            what = f"{heading} {good}"
            less, more = step(place, -1, f"{what}: one fewer"), step(place, 1, f"{what}: one more")
            count = Text(
                str(now[place]), 16, bold=True, width=20, align="center", label=f"{what}: {now[place]}"
            )
            name = Text([goods_icon(good, 12), f" {titled(good)}"], 12, align="center")
            cells.append(Column([name, Row([less, count, more], gap=2)], gap=1))
            place += 1
        rows.append(
            Row(
                [Text(heading, bold=True, colour=MUTED, width=44), *cells],
                wrap=True,
                gap=12,
                pad=(3, 8),
                radius=10,
                fill="#00000040",
            )
        )
    taking = picking.taking(verb, options[now]) if now in options else None
    return Row(rows, wrap=True, justify="center", gap=4), taking


def number_stepper(picking: Picking, verb: str, numbers: Sequence[int]) -> tuple[Widget, int]:
    """Return a stepper through the numbers that a verb may take next, and the one that it stands at."""
    place = numbers.index(int(picking.amounts)) if picking.amounts in map(str, numbers) else 0
    strides = [stride for stride in (1, 5, 25, 250) if 3 * stride < len(numbers)]

    def step(change: int) -> Button:
        goal = min(len(numbers) - 1, max(0, place + change))
        click = picking.setting(verb, str(numbers[goal])) if goal != place else None
        words = f"{change * (numbers[1] - numbers[0]):+}".replace("-", "\N{MINUS SIGN}")
        return Button(words, click, kind="small", width=20 + 7 * len(words))

    now = Text(str(numbers[place]), 20, bold=True, align="center", width=14 * len(str(numbers[-1])) + 8)
    row = [*(step(-stride) for stride in reversed(strides)), now, *map(step, strides)]
    return Row(row, gap=4, pad=(4, 8), radius=10, fill="#00000040"), numbers[place]


def _amounts(bundles: Sequence[Pick]) -> tuple[int, ...]:
    return tuple(amount for bundle in bundles for _, amount in bundle.amounts)
