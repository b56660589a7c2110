import subprocess
import sys

IMPORT = """
import sys
from contextlib import nullcontext
from evostudy.app.quick_start import quick_imports

stubs = []
sys.addaudithook(lambda event, details: event == "open" and stubs.append(str(details[0]).endswith(".pyi")))
with {}():
    import gradio
print(sum(stubs) > 50, callable(gradio.Button.click))
"""


def test_gradio_loads_whole_without_rewriting_its_stubs():
    def printed(context):
        return subprocess.check_output([sys.executable, "-c", IMPORT.format(context)], text=True).split()

    assert printed("nullcontext") == ["True", "True"]
    assert printed("quick_imports") == ["False", "True"]
