"""Train a masked policy for TicTacTotem with Stable-Baselines3, and seat it as a bot.

    pip install sb3-contrib
    python examples/learning/masked_ppo.py
    playtable play tictactotem --bots examples/learning/masked_ppo.py:Trained

The policy is kept in the working folder.
"""

import argparse
import sys
import time
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

import playtable

GAME = "tictactotem"


def policy_file(observer: playtable.rl.Observer) -> Path:
    """A policy fits only the layout that it was trained on, so the layout's digest is in its name."""
    return Path(f"policy-{observer.digest}.zip")


def train(steps: int, seed: int) -> None:
    # The learner's seat is drawn for each game, and `action_masks` tells PPO what is legal.
    envs = DummyVecEnv([lambda: playtable.rl.gymnasium_env(GAME, opponents="random")] * 64)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=1e-3,
        gamma=0.95,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )
    model.learn(steps)
    model.save(policy_file(playtable.rl.observer(GAME)))


class Trained:
    """The bot. It plays the legal action that the policy likes best."""

    def __init__(self) -> None:
        self.observer = playtable.rl.observer(GAME)
        if not (file := policy_file(self.observer)).exists():
            raise FileNotFoundError(f"There is no {file} here. Train one first: python {__file__}")
        self.policy = MaskablePPO.load(file, device="cpu").policy

    def choose(self, state: playtable.State, seat: int) -> int:
        observation, mask = self.observer.observe(state, seat), self.observer.mask(state, seat)
        number, _ = self.policy.predict(observation, action_masks=mask, deterministic=True)
        return int(number)


def share_of_wins(games: int, seed: int) -> float:
    """Against `random`, with the seats swapped from game to game."""
    game = playtable.rl.observer(GAME).game
    trained, rival = playtable.bot(Trained, seed), playtable.bot("random", seed)
    wins = 0
    for number in range(games):
        state, own = game.start(seed + number), number % 2
        while state.result is None:
            state.apply((trained if state.seat == own else rival).choose(state))
        wins += own in state.result.winners
    return wins / games


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy for TicTacTotem, and test it.")
    parser.add_argument("--steps", type=int, default=300_000, help="how many of its own moves it learns from")
    parser.add_argument("--games", type=int, default=1000, help="how many games it is tested on")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    print(f"Training for {arguments.steps:,} steps...", flush=True)
    train(arguments.steps, arguments.seed)
    print(f"That took {time.process_time():.0f} s of CPU time.", flush=True)
    share = share_of_wins(arguments.games, arguments.seed)
    print(f"It won {share:.1%} of {arguments.games:,} games against random.")
    sys.exit(share < 0.9)


if __name__ == "__main__":
    main()
