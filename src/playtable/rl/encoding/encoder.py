"""A game's encoder: one object that fills in an observation under CPython and in machine code alike."""

from __future__ import annotations

from abc import ABC, abstractmethod

from playtable.compiler.primitives import Constant, Floats, hot
from playtable.rl.encoding.attributes import Attributes
from playtable.rl.encoding.course import Course, Question
from playtable.rl.encoding.parts import Layout
from playtable.rl.encoding.source import Source, block
from playtable.rl.encoding.survey import Survey
from playtable.rules.game import Game


class Encoder(Constant, ABC):
    size: int

    @abstractmethod
    def write(self, game: Game, seat: int, acting: int, out: Floats, at: int) -> None:
        """Put a seat's observation in the zeros from `at` on. `acting` has a bit for each seat to act."""


def write_encoder(survey: Survey) -> tuple[Encoder, Layout]:
    layout = Layout()
    source = Source(layout)
    body = Attributes(survey, source).write()
    body.append(f"{source.constant(Course(survey, layout))}.write(game._flow, seat, acting, out, at)")
    if survey.rules._flow.plan.asks:
        body.append(f"{source.constant(Question(survey, layout))}.write(game._flow, seat, out, at)")
    source.namespace.update(Encoder=Encoder, Rules=type(survey.rules), Floats=Floats, hot=hot)
    method = block("def write(self, game: Rules, seat: int, acting: int, out: Floats, at: int) -> None", body)
    encoder: Encoder = source.run(block("class GameEncoder(Encoder)", ["@hot", *method]))["GameEncoder"]()
    encoder.size = layout.size
    return encoder, layout
