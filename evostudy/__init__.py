"""User studies of interactive evolution and exploration."""

__version__ = "0.1.0"
