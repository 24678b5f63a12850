"""What `playtable tune` shows."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, Final

from rich.text import Text

from playtable.cli.output.terminal import Row, counted, out, plain, say, show_table
from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.tuning.results import Outcome, Tuning
from playtable.playtest.wording import amount, brief, listed, percent
from playtable.shell import shell_words

_MOST_TRIALS: Final = 5
_STYLES: Final = {"met": "green", "likely": "yellow", "missed": "red"}


def show_tuning(tuning: Tuning) -> None:
    """Print the best settings, and how they did against each target."""
    tried = f": {counted(len(tuning.trials), 'setting')} tried in {counted(tuning.games, 'game')}"
    say(Text.assemble(plain(tuning.title, "bold"), f"{tried}, seed {tuning.seed}"))
    say(f"Bots: {listed(list(dict.fromkeys(tuning.bots)))}")
    if tuning.interrupted:
        say("Interrupted before the end.", "yellow")
    if tuning.best is None:
        return
    _show_trials(tuning)
    if tuning.confirmation_games:
        rows = [_target_row(outcome) for outcome in tuning.targets]
        heading = f"On {counted(tuning.confirmation_games, 'fresh game')}"
        show_table([([heading, "Target", "Before", "After", ""], rows)], figures=True)
    say()
    say(_conclusion(tuning), "bold")
    out.print(plain(f"    {_flags(tuning.best)}", "cyan"))
    if any(outcome.verdict == "likely" for outcome in tuning.targets):
        say(
            '"likely": the figure is within its target, but its interval is not. Raise --confirm to be sure.',
            "dim",
        )


def _show_trials(tuning: Tuning) -> None:
    played = [trial for trial in tuning.trials if trial.refusal is None]
    rows: list[Row] = [
        [
            plain(", ".join(f"{name}={brief(value)}" for name, value in trial.settings.items())),
            f"{trial.games:,}",
            *(_figure(*pair) for pair in zip(tuning.targets, trial.figures, strict=True)),
        ]
        for trial in played[:_MOST_TRIALS]
    ]
    # More columns than these would not fit a terminal.
    heading: Row = ["Best in the search", "Games", *(plain(each.label) for each in tuning.targets)]
    show_table([(heading[:4], [row[:4] for row in rows])], figures=True)
    if refused := [trial for trial in tuning.trials if trial.refusal is not None]:
        say()
        say(f"The rules refused {counted(len(refused), 'setting')}. {refused[0].refusal}", "dim")


def _conclusion(tuning: Tuning) -> str:
    if not tuning.confirmation_games:
        return "The best so far, which is not confirmed:"
    if tuning.met:
        is_sure = all(outcome.verdict == "met" for outcome in tuning.targets)
        noun = "targets" if len(tuning.targets) > 1 else "target"
        return f"This {'meets' if is_sure else 'may meet'} the {noun}:"
    return "Nothing tried meets every target. Widen the ranges, or raise --trials or --games. The nearest is:"


def _figure(outcome: Outcome, estimate: Estimate | None) -> str:
    return percent(estimate) if outcome.is_share else amount(estimate)


def _target_row(outcome: Outcome) -> Row:
    scale, unit = (100, " %") if outcome.is_share else (1, "")
    low, high = (
        None if end is None else f"{scale * end:.{3 if unit else 6}g}" for end in (outcome.low, outcome.high)
    )
    band = f"under {high}" if low is None else f"over {low}" if high is None else f"{low} to {high}"
    before, after = (_figure(outcome, each) for each in (outcome.before, outcome.after))
    return [
        plain(outcome.label),
        band + unit,
        before,
        after,
        plain(outcome.verdict, _STYLES[outcome.verdict]),
    ]


def _flags(settings: Mapping[str, Any]) -> str:
    values = {
        name: value if isinstance(value, str) else json.dumps(value) for name, value in settings.items()
    }
    return " ".join(f"--set {shell_words(f'{name}={value}')}" for name, value in values.items())
