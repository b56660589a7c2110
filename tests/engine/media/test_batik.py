import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from evostudy.common.errors import UserError
from evostudy.engine.media import MEDIA
from evostudy.engine.media.batik.cloth import MODULES, rasterise
from evostudy.engine.media.batik.medium import Batik, BatikOptions


@pytest.fixture(scope="module")
def batik():
    return MEDIA["batik"]()


@pytest.fixture
def genome(batik):
    return batik.sample(1, np.random.default_rng(3))[0]


def blurred(picture):
    return np.asarray(picture.convert("RGB").resize((200, 200), Image.Resampling.BOX), float)


def drawn(batik, genome):
    return blurred(Image.fromarray(batik.render(genome[None])[0]))


def test_twelve_modules_of_eight_motifs_make_36_bits(batik):
    assert [len(batik.motifs(module)) for module in MODULES] == [8] * 12
    assert np.log2(batik.upper - batik.lower + 1).sum() == 36


def test_a_cloth_is_white_on_indigo_and_mirrored_about_both_axes(batik, genome):
    [cloth] = batik.render(genome[None])
    assert (cloth == cloth[::-1]).all()
    assert (cloth == cloth[:, ::-1]).all()
    assert cloth[0, 0, 2] > 3 * int(cloth[0, 0, 0])
    assert 0.2 < (cloth.min(-1) > 150).mean() < 0.5


@pytest.mark.parametrize("gene", range(12))
def test_every_two_motifs_of_a_module_differ_over_much_of_its_place(batik, gene):
    genomes = np.zeros((8, 12), int)
    genomes[:, gene] = range(8)
    wax = batik.render(genomes)[:, :400, :400, 0] > 128
    place = (wax.any(0) & ~wax.all(0)).sum()
    assert min((first ^ second).sum() for first, second in combinations(wax, 2)) > 0.2 * place


def test_the_screen_the_svg_and_the_print_show_the_same_cloth(batik, genome):
    expected = drawn(batik, genome)
    printed = Image.open(io.BytesIO(batik.print_png(genome)))
    assert printed.size == (3600, 3600)
    assert printed.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert "<image" not in batik.svg(genome)
    [screen] = batik.render_files(genome[None])
    for picture in (printed, rasterise(batik.svg(genome), 800), rasterise(screen.decode(), 800)):
        assert np.abs(blurred(picture) - expected).mean() < 3


def test_distance_counts_the_modules_that_differ(batik):
    assert batik.distance(np.zeros((1, 12)), np.array([[7, 1] + [0] * 10, [0] * 12])).tolist() == [[2, 0]]


def test_layout_tells_tiles_apart_although_every_cloth_is_symmetric(batik):
    layout = batik.layout(batik.sample(20, np.random.default_rng(0)))
    assert ((layout > 0) & (layout < 1)).all()
    assert (np.ptp(layout, axis=0) > 0.01).all()


def test_a_fixed_module_never_changes():
    batik = Batik(BatikOptions(fixed={"Drum": "Whorls", "c": 4}))
    named = [batik.describe(genome) for genome in batik.sample(30, np.random.default_rng(0))]
    assert {(each["drum"], each["dragon"]) for each in named} == {("whorls", "fish")}
    assert len({each["bird"] for each in named}) > 4


@pytest.mark.parametrize(
    ("fixed", "message"),
    [({"tiger": 1}, "C or dragon"), ({"drum": 0}, "1 to 8"), ({"drum": "moon"}, "full_moon")],
)
def test_fixing_what_does_not_exist_lists_what_does(fixed, message):
    with pytest.raises(UserError, match=message):
        Batik(BatikOptions(fixed=fixed))


def save_disc(path, ink, ground):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".svg":
        shapes = f'<rect width="9" height="9" fill="{ground or "none"}"/>'
        shapes += f'<circle cx="4.5" cy="4.5" r="2.25" fill="{ink}"/>'
        path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{shapes}</svg>')
    else:
        picture = Image.new("RGB" if ground else "RGBA", (200, 200), ground or 0)
        ImageDraw.Draw(picture).circle((100, 100), 50, ink)
        picture.save(path)


@pytest.mark.parametrize(
    ("name", "ink", "ground"),
    [
        ("drum/a.svg", "black", None),
        ("E/a.svg", "white", "navy"),
        ("Drum/a.PNG", "white", None),
        ("e/a.png", "navy", None),
        ("drum/a.jpg", "black", "ivory"),
    ],
)
def test_an_experimenters_motif_becomes_wax_however_it_was_saved(tmp_path, name, ink, ground):
    save_disc(tmp_path / name, ink, ground)
    (tmp_path / name).with_name(".DS_Store").write_bytes(b"\0")
    (tmp_path / name).with_name("Thumbs.db").write_bytes(b"\0")
    batik = Batik(BatikOptions(motifs=tmp_path))
    [cloth] = batik.render(np.zeros((1, 12), int))
    assert batik.upper.tolist() == [7, 7, 7, 7, 0, 7, 7, 7, 7, 7, 7, 7]
    # The drum's box is 160 pixels wide, so the disc's radius is 40.
    assert np.median(cloth[400, 400:436, 0]) > 230
    assert cloth[400, 444:476, 0].max() < 40


def test_the_fingerprint_follows_an_experimenters_files(tmp_path):
    options = {"motifs": tmp_path, "fixed": {module.name: 1 for module in MODULES}}
    save_disc(tmp_path / "drum/a.svg", "black", None)
    before = Batik(BatikOptions(**options)).fingerprint()
    assert Batik(BatikOptions(**options)).fingerprint() == before
    save_disc(tmp_path / "drum/a.svg", "white", None)
    assert Batik(BatikOptions(**options)).fingerprint() != before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"", "belongs to no module"),
        ("notes.txt", b"", "holds no motifs"),
        ("tiger/a.png", b"", "no module 'tiger'"),
        ("drum/a.png", b"not a picture", "not a readable picture"),
        ("drum/a.svg", b"<svg", "blank or not valid"),
        ("drum/a.pdf", b"%PDF", "save it as SVG"),
        pytest.param("drum/a.svg", b" " * 5_000_001, "larger than 5 MB", id="large"),
    ],
)
def test_a_bad_motif_folder_is_refused_with_the_reason(tmp_path, name, content, message):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        Batik(BatikOptions(motifs=tmp_path))


def test_tone_is_highest_for_the_cloth_that_is_the_reference(batik, tmp_path):
    genomes = batik.sample(4, np.random.default_rng(0))
    Image.fromarray(batik.render(genomes)[2]).save(tmp_path / "cloth.png")
    assert Batik(BatikOptions(reference=tmp_path / "cloth.png")).tone(genomes).argmax() == 2
