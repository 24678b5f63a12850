"""A game in the terminal: the turns of people and bots, and the commands that people may type."""

from __future__ import annotations

import contextlib
import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

from rich.cells import cell_len
from rich.text import Text

from playtable.bots import Bot, bot, runs_code
from playtable.cli.files import require_writable
from playtable.cli.output.screen import seat_label, show_log, show_position, show_standing
from playtable.cli.output.terminal import counted, err, out, plain, say, show_table, warn
from playtable.cli.play.action_completion import matches
from playtable.cli.play.hot_seat import HotSeat
from playtable.cli.play.keyboard import Keyboard
from playtable.cli.play.saves import Saves
from playtable.cli.records import keep_record
from playtable.cli.signals import interrupted_by_hangup
from playtable.engine import Action, LoadedGame, State
from playtable.engine.arguments import quoted
from playtable.engine.internals import build_of, has_secrets, last_step_of, length_of
from playtable.errors import IllegalAction, UsageError
from playtable.games import bundled_bot
from playtable.rules.flow.chance import derive_seed

HUMAN: Final = "human"

_COMMANDS: Final = {
    "moves [TEXT]": "List the legal actions, or those that begin so.",
    "hint": "Ask a bot what it would play.",
    "undo": "Take back your last action and the bots' replies, if it taught nobody anything.",
    "board": "Show the position again.",
    "log": "Show all that has happened.",
    "save [FILE]": "Save the game. `save! FILE` may replace another file.",
    "help": "Show this list.",
    "quit": "Leave.",
}
_NAMES: Final = tuple(usage.split()[0] for usage in _COMMANDS)
_ALIASES: Final = {"?": "help", "actions": "moves", "exit": "quit", "legal": "moves", "save!": "save!"}
_SHORT: Final = {"h": "help", "q": "quit", "u": "undo"}
"""These give way to any action that they could stand for."""
_MOST_LISTED: Final = 12


def usual_bot(game: LoadedGame) -> str:
    """Return the bot that plays and hints where none is named."""
    file = bundled_bot(build_of(game).source.reference)
    return f"{file.name if file else 'mcts'}:0.5s"


class _Leaving(Exception):
    """The person has quit, or the input has ended."""


class Table:
    """A game in the terminal."""

    def __init__(self, states: Sequence[State], players: Sequence[str], saves: Saves) -> None:
        """`states` is the game so far, and `players` has `HUMAN` or a bot's description for each seat."""
        self._state = states[-1]
        self._players = list(players)
        self._saves = saves
        self._undoable = [state for state in states[:-1] if self._awaits_person(state)]
        seed = self._state.record(position=False)["seed"]
        self._seed: int = seed if isinstance(seed, int) else int(seed[:15], 16)
        self._user_bots: dict[int, Bot] = {
            seat: bot(who, derive_seed(self._seed, -1 - seat))
            for seat, who in enumerate(players)
            if runs_code(who)
        }
        """Users' bots, which may remember things from one turn to the next."""
        self._keyboard = Keyboard()
        people = [seat for seat, who in enumerate(players) if who == HUMAN]
        self._hot_seat = HotSeat(people, self._keyboard, length_of(self._state) - _MOST_LISTED - 1)

    def run(self, save_in: Path | None = None) -> None:
        if save_in is not None:
            require_writable(save_in)
        self._introduce()
        opened_at = self._record()
        with interrupted_by_hangup():
            try:
                with contextlib.suppress(_Leaving):
                    self._play()
            except KeyboardInterrupt:
                with contextlib.suppress(OSError):
                    say()
                raise
            finally:
                # Whatever ends the game, be it a fault, a closed pipe or a closed terminal.
                try:
                    self._leave(save_in, opened_at)
                except KeyboardInterrupt:
                    if save_in is not None or self._keyboard.is_gone:
                        self._leave(save_in, opened_at)  # The end of the input came just before its signal.
                    raise

    def _introduce(self) -> None:
        state = self._state
        seated = (seat_label(state, seat) + f" ({who})" for seat, who in enumerate(self._players))
        say(Text.assemble(plain(state.game.title, "bold"), ": ", Text(", ").join(seated)))
        if HUMAN in self._players:
            say("Type an action, or `help`.", "dim")
        if length_of(self._state) or not self._awaits_person(self._state):
            say()

    def _play(self) -> None:
        while True:
            seat = self._state.seat
            if seat is not None and self._players[seat] != HUMAN:
                self._hot_seat.narrate(self._state)
                self._state = _after(self._state, self._think(self._players[seat], self._user_bots.get(seat)))
                continue
            if not self._hot_seat.turn_to(self._state):
                return
            self._hot_seat.narrate(self._state)
            self._show_turn()
            if HUMAN not in self._players:
                return
            shown = self._state
            while self._state is shown:
                self._read()

    def _leave(self, save_in: Path | None, opened_at: dict[str, Any]) -> None:
        record = self._record()
        if save_in is not None:
            try:
                self._saves.save(record, save_in)
            except UsageError as error:
                raise UsageError(f"{error} The game is in {keep_record(save_in.stem, record)}.") from None
        elif self._state.result is None and record not in (opened_at, self._saves.latest):
            if self._keyboard.is_gone:
                self._saves.adopt(keep_record(self._saves.default.stem, record), record)
            elif not self._keyboard.has_person:
                say("The game is unfinished, and was not saved.")
            elif (self._keyboard.ask("Save the game first? [y/N] ") or "").lower().startswith("y"):
                self._save_somewhere(record)

    def _save_somewhere(self, record: dict[str, Any]) -> None:
        path = None
        while True:
            try:
                return self._saves.save(record, path)
            except UsageError as error:
                warn(error, "red")
            if not (name := self._keyboard.ask("Another file, or Enter to leave: ")):
                return None
            path = Path(name)

    def _awaits_person(self, state: State) -> bool:
        return state.seat is not None and self._players[state.seat] == HUMAN

    def _record(self) -> dict[str, Any]:
        return self._state.record() | {"seats": self._players}

    def _think(self, spec: str, user_bot: Bot | None = None) -> Action:
        # A seed for each step lets a resumed game go on as it would have.
        thinker = user_bot or bot(spec, derive_seed(self._seed, length_of(self._state)))
        watched = err.is_interactive and spec != "random"
        with err.status("Thinking", spinner="line") if watched else contextlib.nullcontext():
            return thinker.choose(self._state)

    # Showing

    def _show_turn(self) -> None:
        state = self._state
        show_position(state, self._hot_seat.seat)
        if state.seat is None:
            show_standing(state)
            if HUMAN in self._players and self._keyboard.has_person:
                say("You can `save`, `undo` or `quit`.", "dim")
            return
        say()
        if state.prompt:
            say(state.prompt, "bold")
        actions = state.legal_actions()
        if len(actions) <= _MOST_LISTED:
            _show_actions(actions)
        else:
            say(f"{len(actions):,} actions, such as `{actions[0]}`; `moves` lists them.", "dim")

    # Listening

    def _read(self) -> None:
        state = self._state
        actions = state.legal_actions()
        notations = [str(action) for action in actions]
        prompt = "> " if state.seat is None else f"{state.game.seat_names[state.seat]}> "
        line = self._keyboard.ask(prompt, [*notations, *_NAMES])
        if line is None:
            raise _Leaving
        if not line:
            return
        word, _, rest = line.removeprefix("/").replace("\t", " ").partition(" ")
        word = word.casefold()
        command = word if word in _NAMES else _ALIASES.get(word)
        is_action = " ".join(line.casefold().split()) in map(str.casefold, notations)
        found = matches(line, actions) if is_action or command is None else []
        if len(found) == 1:
            self._undoable.append(state)
            self._state = _after(state, found[0])
        elif found:
            warn(f"{quoted(line)} could be {counted(len(found), 'action')}: {_some(found)}.", "yellow")
        elif command := command or _SHORT.get(line.casefold()):
            try:
                self._obey(command, rest.strip())
            except UsageError as error:
                warn(error, "red")
        else:
            warn(self._refusal(line, notations), "red")

    def _refusal(self, line: str, notations: Sequence[str]) -> str:
        if close := difflib.get_close_matches(line[:100].casefold(), _NAMES, n=1, cutoff=0.7):
            return f'There is no action or command {quoted(line)}. Did you mean "{close[0]}"?'
        if not notations:
            return "The game is over. You can `save`, `undo` or `quit`."
        # The engine knows the nearest legal action.
        try:
            self._state.copy().apply(line)
        except IllegalAction as error:
            seat = self._state.seat
            assert seat is not None
            return str(error).replace(
                f" for seat {seat} now.", f" for {self._state.game.seat_names[seat]} now."
            )
        return f"{quoted(line)} is not clear. `moves` lists the actions."

    def _obey(self, command: str, argument: str) -> None:
        state = self._state
        if argument and command not in ("moves", "save", "save!", "help"):
            raise UsageError(f"`{command}` takes nothing after it.")
        match command:
            case "moves":
                actions = matches(argument, state.legal_actions()) if argument else state.legal_actions()
                _show_actions(actions)
            case "hint":
                say(f"A bot would play: {self._think(usual_bot(self._state.game))}")
            case "undo":
                self._undo()
            case "board":
                self._show_turn()
            case "log":
                log = state.log(self._hot_seat.seat)
                show_log(state, log) if log else say("Nothing has happened yet.")
            case "save" | "save!":
                path = Path(argument.strip("\"'")) if argument else None
                self._saves.save(self._record(), path, force=command == "save!")
            case "quit":
                raise _Leaving
            case _:
                _show_help(state)

    def _undo(self) -> None:
        if not self._undoable:
            raise UsageError("There is nothing to take back.")
        state, before = self._state, self._undoable[-1]
        # Even a bot's reply says something of its hand.
        if has_secrets(state) or last_step_of(state).chance_hash != last_step_of(before).chance_hash:
            seat = self._hot_seat.seat if self._hot_seat.take_turns else before.seat
            if state.history[-1][0] != seat:
                raise UsageError("It is too late to take that back: another seat has acted since.")
            try:
                state.copy().undo(seat)
            except IllegalAction as objection:
                raise UsageError(str(objection)) from None
        self._state = self._undoable.pop()
        self._hot_seat.go_back(before)
        say(f"Took back {_some([action for _, action in state.history[len(before.history) :]])}.")


def _after(state: State, action: Action) -> State:
    following = state.copy()
    following.apply(action)
    return following


def _some(actions: Sequence[Action]) -> str:
    more = len(actions) - _MOST_LISTED
    return ", ".join(map(str, actions[:_MOST_LISTED])) + (f" and {more:,} more" if more > 0 else "")


def _show_actions(actions: Sequence[Action]) -> None:
    if not actions:
        say("No legal action fits.")
        return
    notations = [plain(action).plain for action in actions]
    width = max(map(cell_len, notations)) + 3
    across = max(1, (out.width + 3) // width)
    for first in range(0, len(notations), across):
        row = "".join(text + " " * (width - cell_len(text)) for text in notations[first : first + across])
        say(row.rstrip(), "green")


def _show_help(state: State) -> None:
    example = f", such as `{actions[0]}`" if (actions := state.legal_actions()) else ""
    say(f"Type an action{example}. Case and commas do not matter, and the first word may be left out.")
    show_table([(["Command", "Does"], [[plain(usage, "cyan"), text] for usage, text in _COMMANDS.items()])])
    say()
    say("If an action has a command's name, put / before the command.", "dim")
