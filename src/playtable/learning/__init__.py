"""Bots that learn a game by self-play: their network, its training, and the files that hold it."""

from playtable.learning.league import Push
from playtable.learning.training import Checkpoint, Training, train

__all__ = ["Checkpoint", "Push", "Training", "train"]
