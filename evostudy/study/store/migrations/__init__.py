"""Each change to the stored format, as an Alembic revision."""
