"""One version's side of `benchmarks.deduction search`. It uses only what every release has.

Given a game, a bot and a count of games, it prints the milliseconds of CPU time that a decision takes and
the bot's mean result: its points against three random players at Hearts, or else its share of wins.
"""

import statistics
import sys
import time

import playtable

name, spec, games = sys.argv[1], sys.argv[2], int(sys.argv[3])
game = playtable.load(name, engine="compiled")
playtable.bot("mcts:10", 0).choose(game.start(0))

times, results = [], []
for seed in range(games):
    state, bot, other = game.start(seed), playtable.bot(spec, seed), playtable.bot("random", seed)
    own = seed % game.players
    while state.result is None:
        is_searched = (name != "hearts" or state.seat == own) and len(state.legal_actions()) > 1
        began = time.process_time()
        action = (bot if is_searched else other).choose(state)
        times += [time.process_time() - began] * is_searched
        state.apply(action)
    results.append(state.result.scores[own] if name == "hearts" else own in state.result.winners)
print(1000 * statistics.fmean(times), statistics.fmean(results), statistics.stdev(results) / games**0.5)
