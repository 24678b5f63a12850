"""Reading lines from a person, with history and completion, or from a pipe."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Sequence

from playtable.cli.terminal import is_conversation, out, plain, say


class Keyboard:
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

    def _complete(self, text: str, index: int) -> str | None:
        if index == 0:
            start = text.lstrip().casefold()
            self._completions = [choice for choice in self._choices if choice.casefold().startswith(start)]
        return self._completions[index] if index < len(self._completions) else None
