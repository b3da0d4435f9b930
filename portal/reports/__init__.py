"""Histories, comebacks, confirmed fixes, the dashboard and search."""
