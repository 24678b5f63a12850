"""Reading lines from a person, with history and completion, or from a pipe."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence
from typing import Final

from playtable.cli.output.terminal import is_conversation, out, plain, say

_CLEAR_SCROLLBACK: Final = "\x1b[3J"


class Keyboard:
    """The input of a game in the terminal."""

    def __init__(self) -> None:
        self.has_person = is_conversation()
        self._choices: Sequence[str] = ()
        self._completions: list[str] = []
        if self.has_person and sys.platform != "win32":
            with contextlib.suppress(ImportError):
                import readline

                readline.set_completer_delims("")
                readline.set_completer(self._complete)
                libedit = "libedit" in (readline.__doc__ or "")
                readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")

    @property
    def is_gone(self) -> bool:
        """Whether a person's terminal has closed, so that nothing more can be asked."""
        return self.has_person and not is_conversation()

    def ask(self, prompt: str, choices: Sequence[str] = ()) -> str | None:
        """A line without its outer spaces, or None at the end of the input."""
        prompt = plain(prompt).plain.encode(out.encoding, "replace").decode(out.encoding)
        self._choices = choices
        if self.has_person:
            try:
                return input(prompt).strip()
            except EOFError:
                say()
                return None
        line = sys.stdin.readline() if sys.stdin is not None else ""
        if not line:
            return None
        line = line.lstrip("\ufeff").strip()
        say(prompt + line)
        return line

    def pause(self, prompt: str) -> bool:
        """Wait for a person to press Enter. False at the end of the input."""
        return not self.has_person or self.ask(f"\n{prompt} ") is not None

    def wipe(self) -> None:
        """Clear the screen, and what scrolling or the up arrow would bring back."""
        if self.has_person:
            out.clear()
            if not out.legacy_windows and not out.is_dumb_terminal:
                out.file.write(_CLEAR_SCROLLBACK)
            if clear_history := getattr(sys.modules.get("readline"), "clear_history", None):
                clear_history()

    def _complete(self, text: str, index: int) -> str | None:
        if index == 0:
            start = text.lstrip().casefold()
            self._completions = [choice for choice in self._choices if choice.casefold().startswith(start)]
        return self._completions[index] if index < len(self._completions) else None
