"""A game's encoder: one object that emits an observation under CPython and in machine code alike."""

from __future__ import annotations

from abc import ABC, abstractmethod

from playtable.compiler.primitives import Buffer, Constant, Floats, hot
from playtable.rl.encoding.attributes import Attributes
from playtable.rl.encoding.progress import Progress, Question
from playtable.rl.encoding.source import Source, block, step
from playtable.rl.encoding.survey import Survey
from playtable.rules.game import Game, flow_of
from playtable.rules.metrics import metrics_of
from playtable.rules.schema.features import Indexes, Layout, Values, seat_labels


class Encoder(Constant, ABC):
    """In both methods, `acting` has a bit for each seat that may act."""

    size: int

    @abstractmethod
    def write(self, game: Game, seat: int, acting: int, out: Floats, at: int) -> None:
        """Put a seat's observation in the zeros from `at` on."""

    @abstractmethod
    def features(self, game: Game, seat: int, acting: int, indexes: Buffer, values: Floats) -> int:
        """Put the features that are not zero in two arrays, and return how many there are.

        An index may come several times, and its values are then to be summed. If there are more than
        `indexes` has room for, the rest are not written.
        """


_ENTRY_POINTS = """
    @hot
    def write(self, game, seat, acting, out, at):
        self.emit(game, seat, acting, out, None, at)

    def features(self, game, seat, acting, indexes, values):
        return self.emit(game, seat, acting, values, indexes, 0)
"""


def write_encoder(survey: Survey) -> tuple[Encoder, Layout]:
    """Return the encoder of a game, and the layout of what it emits."""
    layout = Layout()
    source = Source(layout)
    body = Attributes(survey, source).write() + _scores(survey, source)
    flow = f"{source.constant(flow_of)}(game)"
    body += step(f"{source.constant(Progress(survey, layout))}.write", flow, "seat", "acting")
    if flow_of(survey.rules).plan.asks:
        body += step(f"{source.constant(Question(survey, layout))}.write", flow, "seat")
    source.namespace.update(
        Encoder=Encoder, Rules=type(survey.rules), Values=Values, Indexes=Indexes, hot=hot
    )
    heading = (
        "def emit(self, game: Rules, seat: int, acting: int, out: Values, indexes: Indexes, at: int) -> int"
    )
    method = ["@hot", *block(heading, [*body, "return at"])]
    encoder: Encoder = source.run([*block("class GameEncoder(Encoder)", method), _ENTRY_POINTS])[
        "GameEncoder"
    ]()
    encoder.size = layout.size
    return encoder, layout


def _scores(survey: Survey, source: Source) -> list[str]:
    """Return the lines that observe the running scores, unless working them out may read what is hidden."""
    score, players = metrics_of(type(survey.rules)).running_score, survey.players
    if score is None or survey.may_read_secrets(score):
        return []
    start = source.layout.add("running_score", [players], "numbers", seat_labels(players))
    value = f"clamped(float({source.constant(score)}(game, other)))"
    lines = block(
        f"for other in range({players})", step("put", f"{start} + relative(other, seat, {players})", value)
    )
    # The report asks for scores only between moves, so one may well fail in the middle of a move.
    return block("try", lines) + block("except Exception", ["pass"])
