"""Runs: moves, where they lead, and what they add up to."""
