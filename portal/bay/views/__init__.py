"""The work order at the bay, and the run screen."""
