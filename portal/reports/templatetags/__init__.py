"""Tags that put reports on other apps' pages."""
