"""The library: what the manuals say. It knows nothing of shops."""
