"""Puts a study on a Hugging Face Space: public code, and a private bucket for all the rest."""

BUCKET = "EVOSTUDY_BUCKET"
CODES = "EVOSTUDY_CODES"
"""The names of the secrets from which a Space starts."""
