"""The faces of bronze drums, of radius 100: a sun within bands, symmetric about both axes."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, PLUME, petals
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
    WAX,
    around,
    circle,
    curve,
    cut,
    dots,
    eye,
    fill,
    line,
    mirrored,
    nested,
    ring,
    scalloped,
    spiral,
    star,
    straight,
)


def _comb(inner: float, outer: float, count: int, ink: str = WAX) -> str:
    return line("".join(straight([spoke * inner, spoke * outer]) for spoke in around(1, count)), 2.4, ink)


def drums() -> dict[str, str]:
    rim = eye(0, 99, 95)
    whorl = line(curve(spiral(25 - 60j, -62j, 2.7)), 4.2)
    fret = line(straight("0,-62 0,-88 24,-85 19,-66 9,-68 10,-78 15,-77"), 3.4)
    cloud = "0,-30 0,-30 12,-44 32,-46 40,-64 24,-78 0,-92 0,-92 -24,-78 -40,-64 -32,-46 -12,-44"
    return {
        "sun": rim
        + dots(around(87, 36), 3.8)
        + eye(0, 79, 76)
        + fill(star(12, 74, 26))
        + dots(around(60, 24)[1::2], 4.5)
        + eye(0, 18, 13, 6, ink=DYE),
        "whorls": rim
        + ring(mirrored(whorl), 4)
        + eye(0, 34, 29)
        + fill(star(8, 27, 11))
        + dots(around(85, 8), 5),
        "full_moon": eye(0, 99)
        + _comb(82, 93, 64, DYE)
        + cut(circle(0, 76), 3)
        + dots(around(65, 20), 5, DYE)
        + cut(circle(0, 54), 3)
        + fill(star(8, 50, 20), DYE)
        + eye(0, 12, 6),
        "ripples": eye(0, 99, 92, 85, 78)
        + dots(around(70, 32), 4)
        + eye(0, 62, 55, 48, 41)
        + _comb(26, 37, 28)
        + eye(0, 21, 14, 7),
        "sawtooth": rim
        + fill(star(24, 94, 70))
        + eye(0, 68, 63, 59, ink=DYE)
        + fill(star(16, 58, 38))
        + eye(0, 35, 30, 26, ink=DYE)
        + fill(star(4, 25, 9)),
        "thunder": rim
        + ring(mirrored(fret), 8)
        + eye(0, 57, 52)
        + petals(8, 10, 50, 21, b.rib)
        + eye(0, 12, 8, ink=DYE),
        "clouds": rim
        + ring(nested(cloud, -62j, 0.74, 0.5, 0.2), 4)
        + petals(4, 28, 90, 13, offset=0.5, profile=DROP)
        + eye(0, 27, 22)
        + fill(star(8, 20, 9)),
        "feathers": fill(scalloped([*around(93, 16), -93j], 0.8))
        + eye(0, 89, ink=DYE)
        + petals(12, 14, 88, 28, b.ocellus, profile=PLUME)
        + eye(0, 28, 24, 18, ink=DYE)
        + fill(star(6, 16, 8)),
    }
