"""Pages for shops, customers, cars and tools, the board, and an order's forms."""
