"""Puts a study on a Hugging Face Space: public code, and a private bucket for all the rest."""
