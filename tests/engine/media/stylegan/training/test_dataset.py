import io
import shutil
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from evostudy.common.errors import UserError
from evostudy.engine.media.stylegan.training.dataset import read_dataset


def read(source):
    return read_dataset(source, 32, ignore=source.parent / "run")


def test_a_zip_with_a_folder_inside_and_finder_litter_equals_the_folder(red_pictures, tmp_path):
    archive = tmp_path / "Pictures.ZIP"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for path in sorted(red_pictures.iterdir(), reverse=True):
            file.write(path, f"Mes tableaux/{path.name.upper()}")
            file.writestr(f"__MACOSX/Mes tableaux/._{path.name}", b"\0\5\26\7")
        file.writestr("Mes tableaux/.DS_Store", b"\0")

    assert read(archive).digest() == read(red_pictures).digest()
    assert read(archive).skipped == []


def test_each_unreadable_file_is_named_and_the_rest_are_used(red_pictures, tmp_path):
    whole = (red_pictures / "0.png").read_bytes()
    (red_pictures / "cut.png").write_bytes(whole[: len(whole) // 2])
    (red_pictures / "empty.jpg").touch()
    (red_pictures / "notes.txt").write_text("bought in 1990")
    Image.new("RGB", (8, 8)).save(red_pictures / "icon.png")
    archive = shutil.make_archive(tmp_path / "all", "zip", red_pictures)
    with zipfile.ZipFile(archive, "a") as file:
        file.writestr("rotten.png", b"as written")
    damaged = tmp_path / "damaged.zip"
    damaged.write_bytes((tmp_path / "all.zip").read_bytes().replace(b"as written", b"as changed"))

    dataset = read(damaged)

    assert len(dataset.pictures) == 4
    names = [reason.split()[0] for reason in dataset.skipped]
    assert names == ["cut.png", "empty.jpg", "icon.png", "notes.txt", "rotten.png"]


def test_too_few_pictures_too_many_and_a_lone_file_are_refused(red_pictures, monkeypatch):
    with pytest.raises(UserError, match="not a folder or a complete zip"):
        read(red_pictures / "0.png")
    (red_pictures / "0.png").write_bytes(b"")
    with pytest.raises(UserError, match=r"needs 4 pictures.* has 3 .*0\.png"):
        read(red_pictures)
    monkeypatch.setattr("evostudy.engine.media.stylegan.training.dataset.MAX_MEMORY", 10_000)
    with pytest.raises(UserError, match="use at most 2 of them"):
        read(red_pictures)


@given(width=st.integers(32, 250), height=st.integers(32, 250), mode=st.sampled_from(["L", "RGB", "RGBA"]))
def test_any_shape_of_picture_gives_squares_of_its_colour(tmp_path_factory, width, height, mode):
    content = io.BytesIO()
    Image.new("RGB", (width, height), (51, 51, 51)).convert(mode).save(content, "png")
    folder = tmp_path_factory.mktemp("shape")
    for index in range(4):
        (folder / f"{index}.png").write_bytes(content.getvalue())

    squares = read(folder).squares([0, 3], np.random.default_rng(0))

    np.testing.assert_allclose(squares, np.full((2, 3, 32, 32), 0.2), atol=1e-6)
