from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, MetaData, String, Table

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("stream", String, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("action_id", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("time", Double, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    Column("owner", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

secrets = Table(
    "secrets",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", String, nullable=False),
)

# All that is left of a withdrawn person: a hash of their public id.
tombstones = Table(
    "tombstones",
    metadata,
    Column("digest", String, primary_key=True),
    Column("pool", String, nullable=False),
)

# Derived from the log, so that allocation and the dashboard need not fold everyone's events.
participants = Table(
    "participants",
    metadata,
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

# A cache of the fold. Any row can be deleted.
snapshots = Table(
    "snapshots",
    metadata,
    Column("stream", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
