"""The JSON API. It asks the same functions as the pages, and has no rules of its own."""
