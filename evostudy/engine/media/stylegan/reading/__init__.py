"""Checkpoint files of every format, read as data alone."""
