"""Steering a live search of a system by a region of interest."""
