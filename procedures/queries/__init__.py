"""Questions about the library. Nothing here writes."""
