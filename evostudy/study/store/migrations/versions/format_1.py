"""The first stored format."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "events",
        Column("stream", String, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("action_id", String, nullable=False),
        Column("kind", String, nullable=False),
        Column("time", Double, nullable=False),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table(
        "blobs",
        Column("owner", String, primary_key=True),
        Column("id", String, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "secrets", Column("name", String, primary_key=True), Column("value", String, nullable=False)
    )
    op.create_table(
        "tombstones", Column("digest", String, primary_key=True), Column("pool", String, nullable=False)
    )
    op.create_table(
        "participants",
        Column("id", String, primary_key=True),
        Column("pool", String, nullable=False, index=True),
        Column("number", Integer, nullable=False),
        Column("sequence", String, nullable=False),
        Column("target_offset", Integer, nullable=False),
        Column("group_number", Integer),
        Column("step", String, nullable=False),
        Column("status", String, nullable=False),
        Column("enrolled_at", Double, nullable=False),
        Column("updated_at", Double, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("excluded", Boolean, nullable=False),
    )
    op.create_table(
        "snapshots", Column("stream", String, primary_key=True), Column("data", LargeBinary, nullable=False)
    )
