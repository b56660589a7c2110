"""Example pictures, all made by this program: `python -m evostudy.engine.painter.examples` remakes them."""

from pathlib import Path

WORKS = Path(__file__).parent / "works"
"""Random landscapes drawn stroke by stroke, in a folder for each style."""
IMITATIONS = Path(__file__).parent / "imitations"
"""Other landscapes, painted in the style of those works by style transfer."""
