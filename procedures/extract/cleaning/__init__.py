"""Undo what printing, scanning and saving did to a manual, and find its headings."""
