"""Made-up EEG and pictures with known content, for the tests of CreativeBioMan."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.engine.painter.styles import STYLES
from evostudy.study.export import Export
from evostudy.study.pilot import Browser

RATE = 128
CHANNELS = ["C3", "C4", "O1", "O2"]


@cache
def need_network():
    from evostudy.engine.painter.transfer import pretrained

    try:
        pretrained()
    except UserError as error:
        pytest.skip(f"needs the pretrained network: {error}")


def eeg_table(seed, styles=tuple(STYLES) * 2, strength=3):
    """Each style is a 10 Hz rhythm on its own channel for 4 s, after 1 s of rest."""
    time = np.arange(len(styles) * 5 * RATE) / RATE
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(len(time), 4)), columns=CHANNELS)
    table.insert(0, "time", time)
    table["label"] = ""
    for trial, style in enumerate(styles):
        during = (time >= 5 * trial + 1) & (time < 5 * trial + 5)
        table.loc[during, CHANNELS[list(STYLES).index(style)]] += strength * np.sin(20 * np.pi * time[during])
        table.loc[during, "label"] = style
    return table


def csv_file(table, **options):
    return table.to_csv(index=False, float_format="%.4f", **options).encode()


def picture_file(picture, file_format="PNG", **options):
    buffer = io.BytesIO()
    (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(
        buffer, file_format, **options
    )
    return buffer.getvalue()


def enter(host):
    """A new participant, on the task's first screen."""
    browser = Browser(host.answer_here)
    for step in ("consent", "continue", "begin"):
        browser.act({"type": step})
    return browser


def export(host, folder, **options):
    exported = Export(host.study, host.database, **options)
    exported.write(folder, for_report=True)
    tables = {name: pd.read_csv(folder / f"{name}.csv") for name in ("measures", "events")}
    return tables, {section.title: section for section in exported.sections()}
