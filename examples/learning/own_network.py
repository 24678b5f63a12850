"""AlphaZero in miniature: a PyTorch network guides Playtable's search, and learns from what it finds.

pip install torch
python examples/learning/own_network.py
"""

import numpy as np
import torch

import playtable
from playtable.learning import NetworkBot
from playtable.playtest import tournament

ROUNDS, GAMES_A_ROUND = 30, 64

observer = playtable.rl.observer("tic-tac-toe")
game = observer.game
network = torch.nn.Sequential(
    torch.nn.Linear(observer.size, 128), torch.nn.ReLU(), torch.nn.Linear(128, game.action_count + 1)
)
optimiser = torch.optim.Adam(network.parameters(), 3e-3)


def forward(observations, masks):
    """Return each action's log-probability, and the value to the seat that is to act."""
    out = network(torch.as_tensor(observations))
    return out[:, :-1].masked_fill(~torch.as_tensor(masks), -1e9).log_softmax(1), out[:, -1].tanh()


@torch.no_grad()
def evaluate(observations, masks):
    logs, values = forward(observations, masks)
    return logs.exp(), values


def explore(observations, masks):
    """As `evaluate`, with noise in the priors. Without it, self-play soon repeats one game."""
    priors, values = evaluate(observations, masks)
    return 0.75 * priors.numpy() + 0.25 * dice.dirichlet(np.ones(masks.shape[1]), len(masks)), values


def self_play(bot, dice):
    """Play many games side by side, and return each decision's observation, mask, policy and return."""
    states, decisions = [game.start(int(seed)) for seed in dice.integers(1 << 30, size=GAMES_A_ROUND)], []
    while playing := [state for state in states if state.result is None]:
        for state, policy in zip(playing, bot.search(playing).policies, strict=True):
            decisions.append((observer.observe(state), observer.mask(state), policy, state, state.seat))
            actions = state.legal_actions()
            shares = policy[[action.number for action in actions]].astype(float)
            state.apply(actions[dice.choice(len(actions), p=shares / shares.sum())])
    rows = [(*seen, np.float32(state.result.returns[seat])) for *seen, state, seat in decisions]
    return map(np.array, zip(*rows, strict=True))


bot, dice = NetworkBot(explore, iterations=50, batch=256, seed=1), np.random.default_rng(1)
for _ in range(ROUNDS):
    observations, masks, policies, returns = map(torch.as_tensor, self_play(bot, dice))
    for _ in range(20):
        logs, values = forward(observations, masks)
        optimiser.zero_grad()
        (-(policies * logs).sum(1).mean() + (values - returns).square().mean()).backward()
        optimiser.step()

best = tournament(game, [NetworkBot(evaluate, iterations=0), "random"], 200, seed=1, workers=1).bots[0]
print(f"{best.name} scores {best.score.value:.0%}.")
