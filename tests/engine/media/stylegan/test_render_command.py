import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from typer.testing import CliRunner

from evostudy.app.cli import build
from evostudy.common.errors import UserError

REVISION = "0123456789" * 4


@pytest.fixture
def render(tmp_path):
    """Runs `model render`, with arrays passed as files, and returns what it wrote."""

    def render(*arguments, out="out.npy"):
        words = []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                np.save(tmp_path / "latents.npy", argument)
            words.append(str(tmp_path / "latents.npy" if isinstance(argument, np.ndarray) else argument))
        command = ["model", "render", *words, "--out", str(tmp_path / out)]
        assert CliRunner().invoke(build(), command, catch_exceptions=False).exit_code == 0
        return np.load(tmp_path / out) if out.endswith(".npy") else np.asarray(Image.open(tmp_path / out))

    return render


def test_z_is_truncated_only_when_asked_and_w_never(render, references):
    file, expected = references["tf-stylegan2"]
    pictures = render(file, "--z", expected["z"])
    assert pictures.dtype == np.float32
    assert_allclose(pictures, expected["image"], atol=1e-4)
    assert_allclose(render(file, "--z", expected["z"], "--psi", 0.7), expected["image_trunc"], atol=1e-4)
    assert_allclose(
        render(file, "--w", expected["w_mixed"], "--psi", 0.7), expected["image_mixed"], atol=1e-4
    )


@pytest.mark.parametrize("rows", [0, slice(3)])
def test_w_may_be_given_once_for_a_picture_or_for_each_band(render, references, rows):
    file, expected = references["ada-pkl"]
    assert_allclose(render(file, "--w", expected["w"][:, rows]), expected["image"], atol=1e-4)


def test_each_picture_may_have_its_own_class(render, references):
    conditional = references["ada-pkl-conditional"]
    labels = [f"--label={label}" for label in conditional.labels]
    pictures = render(conditional.file, "--z", conditional.expected["z"], *labels)
    assert_allclose(pictures, conditional.expected["image"], atol=1e-4)


def test_a_seed_repeats_its_sheet(render):
    sheet = render("builtin", "-n", 5, "--seed", 3, out="new/sheet.png")
    assert sheet.shape == (2 * 130 - 2, 3 * 130 - 2, 3)
    assert_array_equal(render("builtin", "-n", 5, "--seed", 3, out="again.PNG"), sheet)
    assert (render("builtin", "-n", 5, out="other.png") != sheet).any()


def test_a_mixed_cell_takes_the_band_from_its_column_and_the_rest_from_its_row(render, references):
    file, expected = references["ada-pkl"]
    w = expected["w"]
    table = render(file, "--w", w, "--mix", "middle", out="table.png")

    def assert_cell(row, column, rows):
        cell = table[66 * row : 66 * row + 64, 66 * column : 66 * column + 64]
        assert_array_equal(cell, render(file, "--w", rows[None], out="cell.png"))

    assert_cell(2, 0, w[1])
    assert_cell(0, 1, w[2])
    assert_cell(2, 1, np.vstack([w[1, :4], w[2, 4:8], w[1, 8:]]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "exactly one of"),
        (["-n", 2, "--z", np.zeros((1, 20))], "exactly one of"),
        (["-n", 10**12], "at most 8192"),
        (["-n", 400, "--mix", "fine"], "at most 8192"),
        (["-n", 1, "--mix", "fine"], "at least 2"),
        (["-n", 1, "--psi", "nan"], "--psi"),
        (["-n", 1, "--label", 0], "no classes"),
        (["-n", 3, "--label", 0, "--label", 1], "each of the 3 pictures"),
        (["--z", np.zeros((2, 512))], r"\[2, 512\]; this model needs \[count, 20\]"),
        (["--w", np.zeros((2, 18, 24))], r"\[count, 10, 24\]"),
        (["--z", np.full((1, 20), np.nan)], "finite"),
        (["--z", np.full((1, 20), "a")], "finite"),
        (["--z", np.full((1, 20), None)], "not a whole .npy"),
        (["--z", __file__], "not a whole .npy"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(render, references, tmp_path, arguments, cause):
    with pytest.raises(UserError, match=cause):
        render(references["ada-pkl"].file, *arguments)
    assert not (tmp_path / "out.npy").exists()


@pytest.fixture
def hub(references):
    """A stand-in for the Hub with one file. Gives its address and the downloads it served."""
    content, downloads = references["ada-pkl"].file.read_bytes(), []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            is_known = self.path == f"/owner/paintings/resolve/{REVISION}/ada/network.pkl"
            self.send_response(200 if is_known else 404)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", '"abc"')
            self.send_header("Content-Length", str(len(content) * is_known))
            self.end_headers()
            return is_known

        def do_GET(self):
            if self.do_HEAD():
                downloads.append(self.path)
                self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", downloads
        server.shutdown()


def test_a_hub_file_is_downloaded_at_its_revision_and_a_missing_one_is_named(
    evostudy, hub, references, tmp_path
):
    address, downloads = hub
    expected = references["ada-pkl"].expected
    np.save(tmp_path / "z.npy", expected["z"])
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path), "NO_PROXY": "127.0.0.1"}
    environment["HF_HUB_DISABLE_TELEMETRY"] = "1"

    def run(file):
        command = ["model", "render", f"hf://owner/paintings@{REVISION}/{file}", "--z", tmp_path / "z.npy"]
        return evostudy(*command, "--out", tmp_path / "out.npy", env=environment, check=False)

    assert run("ada/network.pkl").returncode == 0
    assert len(downloads) == 1
    assert_allclose(np.load(tmp_path / "out.npy"), expected["image"], atol=1e-4)
    refused = run("absent.pkl")
    assert refused.returncode == 1
    assert "Error: could not download hf://owner/paintings" in refused.stderr
    assert "Traceback" not in refused.stderr
