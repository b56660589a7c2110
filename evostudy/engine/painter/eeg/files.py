"""Reads EDF, BDF and headset CSV files, gzipped or not."""

import gzip
import io
import re
import zlib
from pathlib import Path

import numpy as np

from evostudy.common.errors import UserError
from evostudy.engine.painter.eeg import INSTALL_HINT, is_installed
from evostudy.engine.painter.eeg.headset import read_headset
from evostudy.engine.painter.eeg.recording import Recording, Span, marked_spans

MAX_BYTES = 200_000_000
MAX_EXPANSION = 30
RECORDING = re.compile(r"[^.].*\.(edf|bdf|csv|tsv|txt)(\.gz)?", re.I)
NOT_EEG = re.compile(
    r"eog|ecg|ekg|emg|exg\d|resp|gsr|temp|gyro|acc|counter|interpolated|cq|time|batter|mark", re.I
)


def recordings_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if RECORDING.fullmatch(file.name))


def read_recording(name: str, content: bytes) -> Recording:
    if not is_installed():
        raise UserError(INSTALL_HINT)
    if content.startswith(b"\x1f\x8b"):
        content = _unzip(name, content)
    if len(content) > MAX_BYTES:
        raise UserError(f"{name} is over {MAX_BYTES // 10**6} MB; split it into shorter recordings")
    if content.startswith((b"0       ", b"\xffBIOSEMI")):
        return _read_edf(name, content)
    if re.search(r"\.[eb]df(\.gz)?$", name, re.I):
        raise UserError(f"{name} does not start like an EDF or BDF file; export it again")
    return read_headset(name, content)


def _unzip(name: str, content: bytes) -> bytes:
    limit = min(MAX_BYTES, MAX_EXPANSION * len(content))
    try:
        unzipped = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except (EOFError, OSError, zlib.error) as error:
        raise UserError(f"{name} is cut short or damaged; copy or export it again") from error
    if len(unzipped) > limit:
        raise UserError(
            f"{name} unpacks to more than {limit / 1e6:.3g} MB; unpack it and use the file inside"
        )
    return unzipped


def _read_edf(name: str, content: bytes) -> Recording:
    import mne

    is_bdf = content[0] == 0xFF
    _check_complete(name, content, sample_bytes=3 if is_bdf else 2)
    read = mne.io.read_raw_bdf if is_bdf else mne.io.read_raw_edf
    try:
        raw = read(io.BytesIO(content), preload=True, infer_types=True, encoding="latin1", verbose="error")
    # MNE reports a damaged header with whichever exception its parser happens to meet.
    except Exception as error:
        raise UserError(f"{name} cannot be read as {'BDF' if is_bdf else 'EDF'}: {error}") from error
    rate = raw.info["sfreq"]
    spans = [Span(each["onset"], each["duration"], each["description"]) for each in raw.annotations]
    eeg, valence = {}, None
    for label, kind, row in zip(raw.ch_names, raw.get_channel_types(), raw.get_data(), strict=True):
        if label.casefold() == "valence":
            valence = float(row.mean())
        elif kind == "stim":
            # BioSemi keeps the amplifier's status in the bits above the trigger code.
            spans += marked_spans((row.astype(int) & 0xFFFF).astype(str), rate)
        elif kind == "eeg" and not NOT_EEG.search(label):
            eeg[label.strip(". ")] = row
    return Recording(name, rate, tuple(eeg), np.array(list(eeg.values()), np.float32), tuple(spans), valence)


def _check_complete(name: str, content: bytes, *, sample_bytes: int) -> None:
    """MNE reads what there is of a truncated file, with only a warning, and trials would go missing."""
    try:
        header, records, signals = int(content[184:192]), int(content[236:244]), int(content[252:256])
        first = 256 + 216 * signals
        record = sample_bytes * sum(int(content[at : at + 8]) for at in range(first, first + 8 * signals, 8))
    except ValueError as error:
        raise UserError(f"{name} is cut short or damaged in its header; copy or export it again") from error
    if len(content) < header + records * record:
        raise UserError(
            f"{name} is cut short: it holds {len(content):,} of the {header + records * record:,} bytes "
            "that its header announces; copy or export it again"
        )
