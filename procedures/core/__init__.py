"""The procedure format, its checks and the run engine. No Django."""
