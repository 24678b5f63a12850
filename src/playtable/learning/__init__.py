"""Bots that learn a game by self-play: their network, its training, and the files that hold it."""

from playtable.learning.laboratory import Laboratory
from playtable.learning.network_bot import NetworkBot, Searched
from playtable.learning.plans import Push
from playtable.learning.training import Checkpoint, Training, train

__all__ = ["Checkpoint", "Laboratory", "NetworkBot", "Push", "Searched", "Training", "train"]
