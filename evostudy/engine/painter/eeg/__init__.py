"""From a person's recordings to the painting style they imagine."""

from importlib.util import find_spec

INSTALL_HINT = 'reading EEG needs more packages: pip install "evostudy[eeg]"'


def is_installed() -> bool:
    return bool(find_spec("mne") and find_spec("pyriemann"))
