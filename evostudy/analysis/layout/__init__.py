"""Turns blocks into files: HTML, figures, XLSX and LaTeX."""
