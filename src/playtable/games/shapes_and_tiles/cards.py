"""What tiles, powers and bonuses have in common: a name, a text and numbers to vary."""

from __future__ import annotations

import functools
import re
from typing import ClassVar

from playtable.rules import suggest


@functools.lru_cache(256)
def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)


@functools.lru_cache(256)
def _on_one_line(text: str) -> str:
    return re.sub(r"\b(1 (?:circle|square|triangle|shape|slot))s\b", r"\1", " ".join(text.split()))


class Card:
    """A piece of the rules. It never changes during play.

    Every whole number in a subclass's body is one of its numbers. Its docstring is the text that players
    see, in which `{name}` stands for a number.
    """

    required: ClassVar[tuple[str, ...]] = ()
    """The attributes that a subclass must set."""

    def __init__(self, **numbers: int) -> None:
        # Held by the instance, a number can be varied without compiling again.
        vars(self).update(self.printed_numbers() | numbers)

    @classmethod
    def printed_numbers(cls) -> dict[str, int]:
        """The numbers as they are unless a designer varies them."""
        return {
            name: value
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if type(value) is int and not name.startswith("_")
        }

    @classmethod
    def title(cls) -> str:
        """Such as "Red Dwarf"."""
        return _spaced(cls.__name__)

    @classmethod
    def key(cls) -> str:
        """The name in options, such as "red-dwarf"."""
        return cls.title().lower().replace(" ", "-")

    def check(self) -> None:
        """Refuse a class that is not fit to play, before the game begins."""
        for name in self.required:
            if not hasattr(self, name):
                raise ValueError(f"The class {type(self).__name__} needs a line that sets `{name}`.")
        try:
            self.filled_in(type(self).__doc__ or "")
        except KeyError as error:
            name = error.args[0]
            raise ValueError(
                f'The docstring of {type(self).__name__} names "{name}", which is none of its numbers. '
                + suggest(name, self.printed_numbers())
            ) from None

    @property
    def text(self) -> str:
        return self.filled_in(type(self).__doc__ or "")

    @property
    def face(self) -> dict[str, object]:
        """What is printed on it. The note lists what `--set` can vary."""
        return {"name": self.title(), "text": self.text, "notes": ", ".join(self.printed_numbers())}

    def filled_in(self, template: str) -> str:
        """A text on one line, with the current numbers."""
        return _on_one_line(template.format_map(vars(self)))

    def __str__(self) -> str:
        return self.title()
