"""Wax-resist cloths composed from twelve modules of motifs."""
