"""Reads data that were collected elsewhere, and refuses a table that contradicts itself."""
