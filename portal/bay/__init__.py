"""Runs: what a technician did at the bay, step by step."""
