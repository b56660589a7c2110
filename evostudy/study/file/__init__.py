"""The study file: its keys, and reading it."""
