"""Playtable's games in the interfaces of Gymnasium, PettingZoo and OpenSpiel."""
