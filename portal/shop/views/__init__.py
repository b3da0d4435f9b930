"""Pages for setting up shops and opening orders."""
