import gzip
import io

import edfio
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evostudy.common.errors import UserError
from evostudy.engine.painter.eeg.files import read_recording
from evostudy.engine.painter.eeg.labels import apply_labels
from evostudy.engine.painter.eeg.recording import Span
from tests.painting import CHANNELS, RATE, csv_file, eeg_table

TABLE = eeg_table(0, ["oil", "sketch"])
SIGNALS = TABLE[CHANNELS].to_numpy().T
SPANS = (Span(1, 4, "oil"), Span(6, 4, "sketch"))
MARKERS = np.select([TABLE.index == RATE, TABLE.index == 6 * RATE], [1, 2], 0)
MARKED = (Span(1, 0, "1"), Span(6, 0, "2"))


def edf_file(file_class=edfio.Edf, signal_class=edfio.EdfSignal, extra=()):
    labelled = zip([*(f"EEG {name}" for name in CHANNELS), "EOG left"], [*SIGNALS, SIGNALS[0]], strict=True)
    signals = [signal_class(row, RATE, label=label, physical_dimension="uV") for label, row in labelled]
    annotations = [edfio.EdfAnnotation(span.onset, span.duration, span.label) for span in SPANS]
    buffer = io.BytesIO()
    file_class([*signals, *extra], annotations=annotations).write(buffer)
    return buffer.getvalue()


def renamed(names):
    return TABLE[CHANNELS].set_axis(names, axis=1)


def open_bci():
    table = renamed([f" EXG Channel {index}" for index in range(4)]).assign(a=0, b=0, marker=MARKERS * 1.0)
    table.columns = [*table.columns[:4], " Other", " Other", " Marker Channel"]
    return b"%OpenBCI Raw EXG Data\n%Number of channels = 4\n%Sample Rate = 128 Hz\n" + csv_file(table)


def emotiv():
    table = renamed([f"EEG.{name}" for name in CHANNELS])
    table = table.assign(
        **{"EEG.Counter": 1, "CQ.C3": 4, "MarkerValueInt": np.where(MARKERS, MARKERS, np.nan)}
    )
    return b"title:test, sampling rate:eeg_128;mot_64, samples:1280\n" + csv_file(table)


def muse():
    table = renamed(["RAW_TP9", "RAW_AF7", "RAW_AF8", "RAW_TP10"]).assign(Alpha_TP9=1)
    table.insert(0, "TimeStamp", pd.Timestamp("2026-01-01") + pd.to_timedelta(TABLE.time, "s").dt.round("ms"))
    markers = pd.DataFrame({"Marker": [1, 2]}, index=[RATE - 0.5, 6 * RATE - 0.5])
    return csv_file(pd.concat([table, markers]).sort_index())


@pytest.mark.parametrize(
    "content",
    [edf_file(), gzip.compress(edf_file()), edf_file(edfio.Bdf, edfio.BdfSignal)],
    ids=["edf", "gz", "bdf"],
)
def test_edf_and_bdf_give_their_eeg_channels_and_annotations(content):
    recording = read_recording("run", content)
    assert (recording.rate, list(recording.channels), recording.spans) == (RATE, CHANNELS, SPANS)
    assert recording.signals * 1e6 == pytest.approx(SIGNALS, abs=1e-3)


def test_trigger_codes_of_a_status_channel_become_labels():
    limits = (-(2**23), 2**23 - 1)
    status = edfio.BdfSignal(MARKERS + 2.0**20, RATE, label="Status", physical_range=limits)
    assert read_recording("run", edf_file(edfio.Bdf, edfio.BdfSignal, [status])).spans[2:] == MARKED


@pytest.mark.parametrize(
    ("content", "spans"),
    [
        pytest.param(csv_file(TABLE), SPANS, id="plain"),
        pytest.param(csv_file(TABLE, sep=";", decimal=",", lineterminator="\r\n"), SPANS, id="european"),
        pytest.param(b"\xef\xbb\xbfMy session\n\n" + csv_file(TABLE, sep="\t") + b"\n\n", SPANS, id="titled"),
        pytest.param(csv_file(TABLE.assign(time=TABLE.time * 1000 + 1.7e12)), SPANS, id="milliseconds"),
        pytest.param(open_bci(), MARKED, id="OpenBCI"),
        pytest.param(emotiv(), MARKED, id="Emotiv"),
        pytest.param(muse(), MARKED, id="Muse"),
    ],
)
def test_csv_layouts_give_the_same_signals(content, spans):
    recording = read_recording("run.csv", content)
    assert (recording.rate, recording.spans) == (RATE, spans)
    assert recording.signals == pytest.approx(SIGNALS, abs=1e-3)


def test_a_valence_column_is_averaged():
    assert read_recording("run.csv", csv_file(TABLE.assign(Valence=TABLE.index % 2 * -1))).valence == -0.5


@given(st.integers(9, len(edf_file()) - 1))
def test_an_edf_cut_anywhere_is_refused(length):
    with pytest.raises(UserError, match=r"run\.edf is cut short"):
        read_recording("run.edf", edf_file()[:length])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(edf_file())[:3000], "cut short"),
        (gzip.compress(bytes(10**7)), "unpacks to more than"),
        (csv_file(TABLE)[:-25], "line 1281: o1 is not a number.*cut short"),
        (csv_file(TABLE.drop(columns="time")), "does not say how fast"),
        (csv_file(TABLE[::2]), "64 samples a second"),
        (csv_file(TABLE.assign(valence=7)), "from -1 to 1"),
        (csv_file(TABLE[:0]), "no EEG samples"),
        (b"name,age\nx,3\n", "no row of electrode names"),
        (b"\x89PNG\r\n", "neither EDF, BDF nor UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(content, message):
    with pytest.raises(UserError, match=message):
        read_recording("run.csv", content)


def labelled(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    return apply_labels([read_recording("Run 1.csv", emotiv())], tmp_path / "labels.csv")[0].spans


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("label,style\n1,Oil painting\n2,rest", [Span(1, 0, "oil")]),
        ("Recording;Label;Style\nrun 1;2;sketch\nrun 2;1;oil", [Span(6, 0, "sketch")]),
        ("recording,onset,duration,style\ndata/Run 1.csv,2.5,3,cartoon", [Span(2.5, 3, "cartoon")]),
        ("recording,style\nrun 1,chinese", [Span(0, 10, "chinese")]),
    ],
)
def test_a_table_labels_markers_stretches_or_whole_recordings(tmp_path, text, spans):
    assert list(labelled(tmp_path, text)) == spans


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label,style\n1,fresco", "row 2: 'fresco' is not a style"),
        ("label,style\n1,oil\n1,sketch", "row 3: an earlier row"),
        ("label,style\nT1,oil", "its own labels: 1, 2"),
        ("recording,onset,duration,style\nrun 1,2500,4000,oil", "must be seconds"),
    ],
)
def test_a_mistake_in_the_labels_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        labelled(tmp_path, text)
