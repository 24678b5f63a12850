"""Whose knowledge is on the screen, when several people share one keyboard."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from playtable.cli.output.screen import seat_label, show_log, show_position
from playtable.cli.output.terminal import say
from playtable.cli.play.keyboard import Keyboard
from playtable.engine import State
from playtable.engine.internals import length_of


class HotSeat:
    """Decides whose view is on the screen. The log is shown from after step `narrated`."""

    def __init__(self, people: Sequence[int], keyboard: Keyboard, narrated: int) -> None:
        self._people = people
        self._keyboard = keyboard
        self._narrated = dict.fromkeys([None, *people], narrated)
        self._compared = -1
        """The step up to which the people's logs were found to be the same."""
        self.seat = people[0] if len(people) == 1 else None
        """Who is looking. With None it is anybody, so only what a spectator may know is shown."""
        self.take_turns = False
        """Whether the people have had secrets from each other, and so must look one at a time."""

    def narrate(self, state: State) -> None:
        """Show what has happened since the one who is looking last did."""
        show_log(state, state.log(self.seat, since=self._narrated[self.seat]))
        for seat in [self.seat] if self.take_turns else self._narrated:
            self._narrated[seat] = length_of(state)

    def go_back(self, state: State) -> None:
        self._narrated = {seat: min(step, length_of(state)) for seat, step in self._narrated.items()}

    def turn_to(self, state: State) -> bool:
        """Give the screen to the person who is to act, or at the end to all. False if the input ends."""
        if len(self._people) < 2:
            return True
        self.take_turns = self.take_turns or self._know_different_things(state)
        if not self.take_turns:
            self.seat = self.seat if state.seat is None else state.seat
        elif state.seat != self.seat:
            if self.seat is not None:
                self.narrate(state)
                show_position(state, self.seat)
                if not self._keyboard.pause("Press Enter to clear the screen."):
                    return False
                self._keyboard.wipe()
            self.seat = state.seat
            if state.seat is not None:
                say(Text.assemble("\nOnly ", seat_label(state, state.seat), " may look now."))
                return self._keyboard.pause("Press Enter when the others have turned away.")
        return True

    def _know_different_things(self, state: State) -> bool:
        since, self._compared = min(self._compared, length_of(state) - 1), length_of(state)
        known = [(state.view(seat)["position"], state.log(seat, since=since)) for seat in self._people]
        return any(each != known[0] for each in known)
