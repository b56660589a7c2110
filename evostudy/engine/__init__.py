"""Makes pictures and proposes the next ones; knows no participant, database or web."""
