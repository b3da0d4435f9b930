"""Procedures as HTML."""
