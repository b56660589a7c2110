"""Xet's content store. The client uploads xorbs (runs of chunks) and shards (each file's chunks)."""

import struct

RECORD = 48
END = b"\xff" * 32
HAS_VERIFICATION, HAS_EXTENSION = 1 << 31, 1 << 30


def hex_of(digest):
    return "".join(f"{word:016x}" for word in struct.unpack("<4Q", digest))


class Xet:
    def __init__(self):
        self.xorbs = {}
        self.terms = {}

    def add_xorb(self, name, body):
        """Chunks stay compressed as they came; the client unpacks them when it downloads."""
        offsets = [0]
        while offsets[-1] < len(body) and not body.startswith(b"XETBLOB", offsets[-1]):
            start = offsets[-1]
            offsets.append(start + 8 + int.from_bytes(body[start + 1 : start + 4], "little"))
        self.xorbs[name] = body, offsets

    def add_shard(self, body):
        at = RECORD
        while body[at : at + 32] != END:
            file, flags, count = struct.unpack_from("<32sII", body, at)
            terms = [struct.unpack_from("<32s4xIII", body, at + RECORD * n) for n in range(1, count + 1)]
            self.terms[hex_of(file)] = [(hex_of(xorb), *rest) for xorb, *rest in terms]
            at += RECORD * (1 + count + count * bool(flags & HAS_VERIFICATION) + bool(flags & HAS_EXTENSION))

    def size(self, file):
        return sum(length for _, length, _, _ in self.terms[file])

    def reconstruction(self, file, first, last, url):
        terms, fetch, at, skipped = [], {}, 0, None
        for xorb, length, start, end in self.terms[file]:
            if at <= last and at + length > first:
                skipped = first - at if skipped is None else skipped
                chunks, offsets = {"start": start, "end": end}, self.xorbs[xorb][1]
                terms.append({"hash": xorb, "unpacked_length": length, "range": chunks})
                span = {"start": offsets[start], "end": offsets[end] - 1}
                fetch.setdefault(xorb, []).append({"range": chunks, "url": url + xorb, "url_range": span})
            at += length
        return terms and {"offset_into_first_range": skipped, "terms": terms, "fetch_info": fetch}
