"""How well bots deduce and bluff, and what that costs. To run only some parts, name them:

kuhn leduc lanterns    (one, five and ten minutes of training; NFSP takes another five)
mastermind samples search observing

The prototypes are read from the folder PLAYTABLE_SHARED, or else ../shared. NFSP runs in the Python that
NFSP_PYTHON names, or else in this one: `pip install open_spiel torch dm-tree`. `search` compares with the
Playtable in the Python that BASELINE_PYTHON names, if that is set.
"""

import argparse
import functools
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

import playtable
from benchmarks.learning import SHARED, WORKERS, load, mean_over
from benchmarks.reporting import Table, machine
from playtable.learning import train

HERE = Path(__file__).parent
EXAMPLES, PROTOTYPES = HERE.parent / "examples", SHARED / "prototypes"
LANTERNS = str(EXAMPLES / "lanterns.py")
EARLY = 6
"""In actions."""


def figures_from(python: str, script: str, *arguments: object) -> list[float]:
    command = [python, "-P", str(HERE / script), *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command, text=True).splitlines()[-1].split()]


def trained(rules: str, seconds: float, folder: Path) -> str:
    path = folder / f"{Path(rules).stem}.bot"
    train(load(rules), path, seconds=seconds, seed=1, workers=WORKERS)
    return str(path)


def exploitability_of(spec: str, rules: str, theirs: str, names: Sequence[str]) -> float:
    """Return what a best response wins from a bot's policy, a hand, in OpenSpiel's own form of the game."""
    game, model = load(rules), pyspiel.load_game(theirs)
    bot: Any = playtable.bot(spec)
    table = policy.TabularPolicy(model)
    for row, at in zip(table.action_probability_array, table.states, strict=True):
        dealt = [step.action for step in at.full_history() if step.player < 0]
        rest = [card for card in range(model.max_chance_outcomes()) if card not in dealt]
        state = game.start(chance=[dealt + rest])
        for step in at.full_history():
            if step.player >= 0:
                state.apply(names[step.action])
        shares = bot.policy(state)
        row[:] = 0
        for action in state.legal_actions():
            row[names.index(str(action))] = shares.get(action.number, 0)
    return float(exploitability.exploitability(model, table))


def kuhn(scale: float, folder: Path) -> None:
    rules, seconds = str(PROTOTYPES / "kuhn.py"), 60 * scale
    found = exploitability_of(trained(rules, seconds, folder), rules, "kuhn_poker", ["pass", "bet"])
    table = Table("Kuhn poker", "Training", "Exploitability")
    table.row("`FILE.bot`", f"{seconds:.0f} s", f"{found:.4f}", target="at most 0.03", met=found <= 0.03)


def leduc(scale: float, folder: Path) -> None:
    rules, seconds = str(EXAMPLES / "leduc.py"), 300 * scale
    found = exploitability_of(
        trained(rules, seconds, folder), rules, "leduc_poker", ["fold", "call", "raise"]
    )
    rival, episodes = figures_from(os.environ.get("NFSP_PYTHON", sys.executable), "nfsp_peer.py", seconds)
    table = Table("Leduc poker", "Training", "Exploitability")
    table.row(f"OpenSpiel's NFSP, {episodes:,.0f} hands", f"{seconds:.0f} s", f"{rival:.3f}")
    table.row(
        "`FILE.bot`", f"{seconds:.0f} s", f"{found:.3f}", target="half of NFSP's", met=found <= rival / 2
    )


def team_score(spec: str, seed: int) -> float:
    state, bots = load(LANTERNS).start(seed), [playtable.bot(spec, 2 * seed + seat) for seat in range(2)]
    while (seat := state.seat) is not None:
        state.apply(bots[seat].choose(state))
    return float(state.result.scores[0])


def lanterns(scale: float, folder: Path) -> None:
    bot, table = (
        trained(LANTERNS, 600 * scale, folder),
        Table("Lanterns, for two", "Training", "Games", "Score"),
    )
    for budget, games, least in (("", 1_000, 15), (":200", 100, 0)):
        count = max(2, round(games * scale))
        mean = mean_over(functools.partial(team_score, bot + budget), range(count))
        cells = f"`FILE.bot{budget}`", f"{600 * scale:.0f} s", str(count), f"{mean:.2f}"
        table.row(*cells, target=f"at least {least}" if least else "", met=mean >= least)


def guesses_at(states: list[playtable.State], spec: str) -> int:
    """Return the guesses in all that a bot takes at games which have looked alike to it so far."""
    guess, alike = playtable.bot(spec, seed=1).choose(states[0]), defaultdict(list)
    for state in states:
        state.apply(guess)
        if state.result is None:
            alike[state.rules.rows[-1]].append(state)
    return len(states) + sum(guesses_at(each, spec) for each in alike.values())


def mastermind(scale: float, folder: Path) -> None:
    game, codes = load(str(EXAMPLES / "mastermind.py")), list(itertools.product(range(1, 7), repeat=4))
    codes = random.Random(1).sample(codes, max(2, min(len(codes), round(scale * len(codes)))))
    mean = guesses_at([game.start(chance=code) for code in codes], "mcts:1000") / len(codes)
    table = Table("Mastermind", "Codes", "Mean guesses")
    table.row("`mcts:1000`", f"{len(codes):,}", f"{mean:.3f}", target="at most 4.6", met=mean <= 4.6)


def random_states(rules: str, seed: int) -> list[playtable.State]:
    """Return a random game's states, up to the 400th. At Lanterns nobody risks a card, so that it lasts."""
    states, dice = [load(rules).start(seed)], random.Random(seed)
    while len(states) < 400:
        state = states[-1].copy()
        state.apply(
            dice.choice(
                [each for each in state.legal_actions() if rules != LANTERNS or "play" not in str(each)]
            )
        )
        if state.result is not None:
            break
        states.append(state)
    return states


def sample_times(states: Sequence[playtable.State]) -> list[float]:
    """Return the seconds of one sample for the mover at each state, with the upkeep of its belief."""
    times = []
    for step, state in enumerate(states):
        began = time.process_time()
        state.resample(state.seat or 0, step)
        times.append(time.process_time() - began)
    return times


def samples(scale: float, folder: Path) -> None:
    table = Table("One sample at each move", "Actions", f"Second {EARLY}", f"Last {EARLY}", "Ratio")
    paths = [PROTOTYPES / "caravan.py", PROTOTYPES / "guilds.py", EXAMPLES / "cheat.py", LANTERNS]
    for rules in [*map(str, paths), "hearts"]:
        sample_times(random_states(rules, 0)[:20])
        games = [sample_times(random_states(rules, seed)) for seed in range(1, 2 + round(20 * scale))]
        early, late = (
            1000 * statistics.fmean(each for times in games for each in times[part])
            for part in (slice(EARLY, 2 * EARLY), slice(-EARLY, None))
        )
        cells = f"{statistics.fmean(map(len, games)):.0f}", f"{early:.2f} ms", f"{late:.2f} ms"
        table.row(
            load(rules).title, *cells, f"{late / early:.1f}", target="at most 10", met=late <= 10 * early
        )


def search(scale: float, folder: Path) -> None:
    table, baseline = Table("Search", "Bot", "Now", "Baseline"), os.environ.get("BASELINE_PYTHON")
    for name, games in (("hearts", 400), ("heist", 60)):
        for spec, count in (("mcts:1000", games // 10), ("mcts:10ms", games)):
            arguments = "search_peer.py", name, spec, max(2, round(count * scale))
            now = figures_from(sys.executable, *arguments)
            then = figures_from(baseline, *arguments) if baseline else now
            if spec.endswith("ms"):
                cells = [f"{result:.2f} ± {error:.2f}" for _, result, error in (now, then)]
                loss = (now[1] - then[1]) * (1 if name == "hearts" else -1)
                what, target, met = (
                    "points" if name == "hearts" else "wins",
                    "no weaker",
                    loss <= 2 * (now[2] ** 2 + then[2] ** 2) ** 0.5,
                )
            else:
                cells = [f"{figures[0]:.2f} ms" for figures in (now, then)]
                what, target, met = "a decision", "a fifth slower at most", now[0] <= 1.2 * then[0]
            table.row(
                f"{name}, {what}",
                f"`{spec}`",
                cells[0],
                cells[1] if baseline else "",
                target=target if baseline else "",
                met=met,
            )


def observing(scale: float, folder: Path) -> None:
    observer, theirs = (
        playtable.rl.observer("connect-four"),
        pyspiel.load_game("connect_four").new_initial_state(),
    )
    state, ours = observer.game.start(), playtable.rl.openspiel_game("connect-four").new_initial_state()
    table = Table("Connect Four, one call", "Playtable", "`pyspiel`", "Ratio")
    calls: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "`observer.observe`": (lambda: observer.observe(state), lambda: theirs.observation_tensor()),
        "`observer.mask`": (lambda: observer.mask(state), lambda: theirs.legal_actions_mask()),
        "`observation_tensor`": (ours.observation_tensor, theirs.observation_tensor),
        "`legal_actions_mask`": (ours.legal_actions_mask, theirs.legal_actions_mask),
    }
    for name, pair in calls.items():
        own, other = (
            1000 * min(timeit.repeat(call, timer=time.process_time, number=1000, repeat=9)) for call in pair
        )
        table.row(name, f"{own:.2f} µs", f"{other:.2f} µs", f"{own / other:.1f}")


PARTS = {part.__name__: part for part in (kuhn, leduc, lanterns, mastermind, samples, search, observing)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--scale", type=float, default=1, help="the share of each time and count to use")
    given = parser.parse_args()
    if set(given.parts) - set(PARTS):
        sys.exit(__doc__)
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.parts or PARTS:
            PARTS[name](given.scale, Path(scratch))
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
