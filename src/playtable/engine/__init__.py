"""Loading a game; its states, views and records."""

from playtable.engine.actions import Action
from playtable.engine.arguments import secret_seed
from playtable.engine.game import LoadedGame, load
from playtable.engine.loading.bundled import GameListing, bundled_games
from playtable.engine.records.fault_messages import format_fault
from playtable.engine.records.replay import replay, replay_steps
from playtable.engine.results import Result
from playtable.engine.running.playouts import Batch
from playtable.engine.state import State

__all__ = [
    "Action",
    "Batch",
    "GameListing",
    "LoadedGame",
    "Result",
    "State",
    "bundled_games",
    "format_fault",
    "load",
    "replay",
    "replay_steps",
    "secret_seed",
]
