"""The course of a game: phases, turns, questions, chance, the log and the ending."""
