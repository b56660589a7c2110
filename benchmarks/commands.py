"""Times a whole Python command."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil


def measure(*arguments: object) -> str:
    """Memory is the peak of the sum over the command's processes, sampled ten times a second."""
    start, sizes, has_ended = time.perf_counter(), [0], threading.Event()
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)

    def watch() -> None:
        while not has_ended.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                sizes.append(sum(each.memory_info().rss for each in [process, *process.children()]))

    threading.Thread(target=watch, daemon=True).start()
    process.communicate()
    has_ended.set()
    if process.returncode:
        sys.exit(f"failed: {arguments}")
    return f"{time.perf_counter() - start:4.1f} s, {max(sizes) / 1e6:.0f} MB"
