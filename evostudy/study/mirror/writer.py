"""One server's hold on a bucket. One thread at a time may use it."""

from pathlib import Path

from evostudy.study.mirror import chunks, layout, notices
from evostudy.study.mirror.bucket import Bucket, BucketError, patiently
from evostudy.study.mirror.chunks import Extent
from evostudy.study.mirror.restore import Contents, restore
from evostudy.study.store.database import FORMAT, Database
from evostudy.study.store.log import Log

MOST_CHUNKS = 32
"""An owner with this many is saved afresh as one, which keeps a restore short."""


class Writer:
    def __init__(self, bucket: Bucket, database: Database, downloads: Path) -> None:
        """Takes the bucket over from any other server, and fills `database`, which must be empty."""
        self._bucket = bucket
        self._database = database
        self._name = layout.next_server(patiently(bucket.listing))
        self._saves = 0
        self._head = ""
        """The stamp of the last save that was durable."""
        self._is_newest_head = False
        """False after a failed save too, whose head may have landed."""
        self._tombstones: dict[str, str] = {}
        self.erased: set[str] = set()
        """The tombstones of people of whom nothing is left in the bucket."""
        self.is_superseded = False

        patiently(lambda: bucket.write({layout.CLAIMS + self._name: self._name.encode()}))
        restored = patiently(lambda: restore(bucket, database, downloads))
        self._contents = restored.contents
        self._posted = set(layout.withdrawals(restored.listing))
        with database.read() as log:
            self.durable = chunks.survey(log) if restored.contents else {}
        if not restored.contents:
            # With a head from the start, chunks without one can only mean damage.
            patiently(lambda: bucket.write(self._head_file(self._next_stamp(), {})))
        patiently(lambda: notices.obey(bucket, database, restored.listing))

    @property
    def owes_erasure(self) -> bool:
        return not self._tombstones.keys() <= self.erased

    def save(self) -> bool:
        """Makes the database durable, unless superseded. Returns whether a notice left more to save."""
        stamp = self._next_stamp()
        with self._database.read() as log:
            # One snapshot, so that a save never holds half of a transaction.
            log.connection.exec_driver_sql("BEGIN")
            extents, tombstones = chunks.survey(log), notices.tombstones(log)
            is_due = not self.is_superseded and (extents != self.durable or not self._is_newest_head)
            contents, files = self._changes(log, extents, stamp) if is_due else (self._contents, {})
        for digest in tombstones.keys() - self._posted:
            files[layout.withdrawal_path(digest, tombstones[digest])] = digest.encode()
        if files:
            self._is_newest_head = False
            self._bucket.write(files)

        listing = self._bucket.listing(layout.NOTICES)
        newest = max(layout.under(layout.CLAIMS, listing), default="")
        if newest < self._name:
            raise BucketError(
                f"{self._bucket.address} no longer lists this server's claim; restart the server"
            )
        self.is_superseded |= newest > self._name
        self._posted, self._tombstones = set(layout.withdrawals(listing)), tombstones
        if is_due and not self.is_superseded:
            self._head, self._contents, self.durable = stamp, contents, extents
            self._is_newest_head = True
        return notices.obey(self._bucket, self._database, listing)

    def sweep(self) -> None:
        """Deletes what no restore can need: withdrawn people, and all that the last durable save replaced."""
        listing = self._bucket.listing()
        needed = {layout.chunk_path(owner, stamp) for owner, own in self._contents.items() for stamp in own}
        needed |= {layout.HEADS + self._head, layout.CLAIMS + self._name}
        replaced = {
            path
            for path in listing.keys() - needed
            if path.startswith((layout.PEOPLE, layout.SHARED, layout.HEADS, layout.CLAIMS))
            if layout.stamp_of(path) < self._head
        }
        self._bucket.delete(replaced | layout.of_withdrawn(listing))
        self.erased = set(self._tombstones)

    def _changes(self, log: Log, extents: dict[str, Extent], stamp: str) -> tuple[Contents, dict[str, bytes]]:
        contents, files = {}, {}
        for owner, extent in extents.items():
            since, stamps = self.durable.get(owner, Extent()), self._contents.get(owner, [])
            if extent != since:
                if extent.is_resting or len(stamps) >= MOST_CHUNKS or not extent.continues(since):
                    since, stamps = Extent(), []
                files[layout.chunk_path(owner, stamp)] = chunks.cut(log, owner, since, extent)
                stamps = [*stamps, stamp]
            contents[owner] = stamps
        return contents, files | self._head_file(stamp, contents)

    def _next_stamp(self) -> str:
        """Every attempt has its own, so that one which lands late overwrites nothing."""
        self._saves += 1
        return layout.stamp(self._name, self._saves)

    @staticmethod
    def _head_file(stamp: str, contents: Contents) -> dict[str, bytes]:
        return {layout.HEADS + stamp: chunks.encode({"format": FORMAT, "contents": contents})}
