from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from evostudy.common.errors import UserError
from evostudy.engine.painter.uploads import MAX_BYTES, read_picture
from tests.painting import picture_file

RED = (200, 40, 40)
NOISE = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("picture", "file_format", "colour"),
    [
        (Image.new("RGB", (40, 40), RED).convert("CMYK"), "JPEG", RED),
        (Image.new("RGB", (40, 40), RED).quantize(), "GIF", RED),
        (Image.new("RGB", (40, 40), RED), "AVIF", RED),
        (Image.new("L", (40, 40), 90), "JPEG", (90, 90, 90)),
        (Image.new("I;16", (40, 40), 90 * 257), "PNG", (90, 90, 90)),
        (Image.new("1", (40, 40), 1), "TIFF", (255, 255, 255)),
        (Image.new("RGBA", (40, 40), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("LA", (40, 40), (0, 128)), "PNG", (127, 127, 127)),
    ],
    ids=lambda value: getattr(value, "mode", ""),
)
def test_every_kind_of_picture_keeps_its_look(picture, file_format, colour):
    assert read_picture("a", picture_file(picture, file_format))[20, 20] == pytest.approx(colour, abs=3)


def sideways_jpeg():
    sideways = Image.new("RGB", (800, 400), "white")
    sideways.paste("black", (0, 0, 400, 400))
    exif = Image.Exif()
    exif[0x0112] = 6
    return picture_file(sideways, "JPEG", exif=exif)


@pytest.mark.parametrize(
    "content", [sideways_jpeg(), Path(__file__).with_name("sideways.heic").read_bytes()], ids=["JPEG", "HEIC"]
)
def test_a_phone_photo_is_turned_upright_and_reduced(content):
    upright = read_picture("a", content, side=100)
    assert upright.shape == (100, 50, 3)
    assert upright[:45].max() < 10 < 245 < upright[55:].min()


@pytest.mark.parametrize(
    "profile", [b"damaged", ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()]
)
def test_a_harmless_or_damaged_colour_profile_changes_nothing(profile):
    assert np.abs(read_picture("a", picture_file(NOISE, icc_profile=profile)) - NOISE.astype(int)).max() <= 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: bytes(MAX_BYTES + 1), "a.png is over 25 MB"),
        (lambda: picture_file(Image.new("1", (9000, 8000))), "over 64 megapixels"),
        (lambda: picture_file(Image.new("1", (14000, 14000))), "over 64 megapixels"),
        (lambda: picture_file(NOISE[:8]), "64 × 8 pixels"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (lambda: picture_file(NOISE, "JPEG")[:1500], "cut short"),
    ],
)
def test_a_picture_that_cannot_be_used_says_why(make, message):
    with pytest.raises(UserError, match=message):
        read_picture("a.png", make())


@given(st.sampled_from(["PNG", "JPEG", "WEBP", "GIF", "BMP"]), st.integers(0, 200), st.integers(0, 255))
def test_a_damaged_byte_gives_a_picture_or_a_message(file_format, place, value):
    content = bytearray(picture_file(NOISE, file_format))
    content[place] = value
    try:
        assert read_picture("a.png", bytes(content)).shape[2] == 3
    except UserError as error:
        assert str(error).startswith("a.png ")
