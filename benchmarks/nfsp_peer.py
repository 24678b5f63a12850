"""OpenSpiel's side of `benchmarks.deduction`. It needs only open_spiel, torch and dm-tree.

It trains NFSP at OpenSpiel's own Leduc poker for the seconds given, with the settings of OpenSpiel's example
for that game, and prints the exploitability of the average policy and the count of episodes.
"""

import sys
import time

from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import exploitability
from open_spiel.python.pytorch import nfsp

SETTINGS = {
    "replay_buffer_capacity": 200_000,
    "reservoir_buffer_capacity": 2_000_000,
    "anticipatory_param": 0.1,
    "update_target_network_every": 19_200,
    "epsilon_decay_duration": 20_000_000,
    "epsilon_start": 0.06,
    "epsilon_end": 0.001,
}

env = rl_environment.Environment("leduc_poker")
[size], actions = env.observation_spec()["info_state"], env.action_spec()["num_actions"]
agents = [nfsp.NFSP(seat, size, actions, [128], **SETTINGS) for seat in range(2)]

deadline, episodes = time.perf_counter() + float(sys.argv[1]), 0
while time.perf_counter() < deadline:
    step, episodes = env.reset(), episodes + 1
    while not step.last():
        step = env.step([agents[step.observations["current_player"]].step(step).action])
    for agent in agents:
        agent.step(step)

average = policy.TabularPolicy(env.game)
for row, state in zip(average.action_probability_array, average.states, strict=True):
    seat = state.current_player()
    seen = {
        "current_player": seat,
        "info_state": [state.information_state_tensor(seat)] * 2,
        "legal_actions": [state.legal_actions()] * 2,
    }
    with agents[seat].temp_mode_as(nfsp.MODE.AVERAGE_POLICY):
        row[:] = agents[seat].step(rl_environment.TimeStep(seen, None, None, None), is_evaluation=True).probs
print(exploitability.exploitability(env.game, average), episodes)
