"""A small Wagtail site for the benchmark. It runs in Wagtail's own venv."""
