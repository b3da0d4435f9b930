"""Search. Index and query go through the same `terms`, so neither can spell a word its own way.

It runs at every keystroke, and building a queryset costs more than answering it, so it is written in SQL. A value
that is passed as `(SELECT $1)` is hidden from the planner, which then keeps one plan for all.
"""
