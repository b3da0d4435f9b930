"""Search. Index and query go through the same `terms`, so neither can spell a word its own way."""
