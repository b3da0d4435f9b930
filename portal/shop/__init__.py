"""Shops, customers, cars and work orders."""
