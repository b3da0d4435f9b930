"""A procedure as text, as data and as frozen JSON."""
