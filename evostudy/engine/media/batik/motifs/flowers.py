"""Flowers and sprigs, each within 50 of the origin and symmetric left to right."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, Blade, fan, leaf, petals
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
    around,
    circle,
    curve,
    cut,
    dots,
    eye,
    fill,
    line,
    loop,
    mirrored,
    nested,
    place,
    polygon,
    ring,
    scalloped,
    shape,
    straight,
    tendril,
)


def floret(at: complex, radius: float) -> str:
    """The small pear blossom that fills a cloth's gaps."""
    return dots(around(radius * 0.66, 6, at), radius * 0.29) + dots([at], radius * 0.2)


def flowers() -> dict[str, str]:
    heart = "0,-8 0,-8 15,-22 20,-38 11,-47 0,-40 0,-40 -11,-47 -20,-38 -15,-22"
    stamens = ring(cut(straight("0,-12 0,-26")) + dots("0,-29", 3, DYE), 5)
    lotus = fan(30j, (-5, -175, -32, -148), 48, 20, b.rib) + fan(30j, (-60, -120), 66, 26, b.hollow)
    return {
        "plum": ring(shape(circle(-28j, 20)), 5) + stamens + eye(0, 14, 10, 6, ink=DYE),
        "chrysanthemum": petals(18, 8, 49, 11, profile=DROP) + eye(0, 17, 14, 10, 5, ink=DYE),
        "lotus": lotus + leaf(32j, -90, 80, 32).draw(b.core) + dots("-14,42 0,44 14,42", 4.5),
        "pear": ring(nested(heart, -28j, 0.62, 0.3), 4) + petals(4, 16, 50, 10, offset=0.5) + eye(0, 7),
        "star_anise": petals(8, 7, 50, 20, b.hollow) + eye(0, 10, 7, ink=DYE),
        "sunflower": petals(14, 24, 50, 13)
        + eye(0, 29, 26, ink=DYE)
        + dots(around(18, 10), 3.2, DYE)
        + eye(0, 10, 5, ink=DYE),
        "peony": shape(scalloped([*around(41, 8), -41j], 0.56))
        + fill(scalloped([*around(33, 8), -33j], 0.56), DYE)
        + petals(8, 4, 35, 14, profile=DROP, offset=0.5)
        + eye(0, 9, 5, ink=DYE),
        "gentian": petals(4, 4, 50, 32, b.veins)
        + ring(line(straight("0,-14 0,-36")) + dots("0,-40", 5.5), 4, 0.5),
    }


def sprigs() -> dict[str, str]:
    """Pointing up, and wide at the foot, to sit in a corner."""
    stem = line(straight("0,30 0,-20"), 3.4)
    leaves = mirrored(leaf(26j, -22, 50, 19, bend=0.1).draw(b.rib))
    curls = mirrored(line(tendril("0,30 12,14 34,6", 12), 3.6))
    crown = fan(-22j, (-135, -45, -90), 26, 11)
    gourd = "0,-42 0,-42 9,-32 9,-18 19,-4 17,16 0,24 -17,16 -19,-4 -9,-18 -9,-32"
    peach = "0,-46 0,-46 13,-30 24,-10 17,12 0,16 0,16 -17,12 -24,-10 -13,-30"
    frond = Blade("0,32 0,-48", 5, b.HORN)
    return {
        "pomegranate": leaves + crown + eye(-2j, 25, 23, 18, ink=DYE) + dots([*around(11, 6, -2j), -2j], 3.8),
        "fern": curls + mirrored(line(tendril("0,24 4,-6 14,-24", 9), 3.4)) + leaf(-8j, -90, 40, 11).draw(),
        "tea": leaves + stem + place(petals(5, 3, 27, 20, profile=DROP) + eye(0, 8, 4, ink=DYE), -18j),
        "berries": stem
        + mirrored(line(curve("0,30 16,20 40,18") + curve("0,22 8,2 22,-8")))
        + "".join(eye(at, 11, 5) for at in (-32j, 24 - 9j, -24 - 9j, 41 + 18j, -41 + 18j)),
        "peach": leaves + nested(peach, -8j, 0.7, 0.42),
        "gourd": curls + shape(loop(gourd)) + eye(4j, 11, 5, ink=DYE),
        "rice": place(frond.fringe(13, 24, 10), 4j) + stem + leaves,
        "cockscomb": fan(26j, (0, -180, -30, -150), 46, 15, profile=DROP)
        + fan(26j, (-60, -120, -90), 62, 22, b.hollow, profile=DROP)
        + shape(polygon("0,10 12,24 0,34 -12,24")),
    }
