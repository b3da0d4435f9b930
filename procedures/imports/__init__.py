"""A manual's way into the library: received, read by the worker, reviewed, then published."""
