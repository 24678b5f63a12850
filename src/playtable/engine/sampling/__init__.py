"""Determinization: drawing states from a seat's information set.

A sample is another history of chance and secret actions that gives the seat the same observations. A replay
of the true game yields those observations, and the search for a history is given nothing else.

| Module | Job |
|---|---|
| `sampler` | One for each game: says whether dealing the unseen cards afresh is enough |
| `tape`, `digester`, `observations`, `replayer` | Compiled: replay a history, and observe for a seat |
| `histories`, `trials` | Histories as Python holds them, and trying edits of one |
| `repair` | Local search for a history that fits the observations |
| `beliefs`, `anchors` | Keeping such histories for each seat, from as late a point as will do |
| `particles` | Drawing further histories at random, given that one |
| `sealed`, `card_actions` | Which secret actions are sealed choices, and which name a card |
| `arranged` | Guessing plain hidden values where there is no history |
| `samples`, `bot_samples` | The states that callers get, and those that users' bots get |
"""
