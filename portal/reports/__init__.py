"""Pages that read across orders and runs. No tables of its own."""
