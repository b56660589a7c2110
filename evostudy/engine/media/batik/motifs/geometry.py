"""Geometric ornament, each within 50 of the origin."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, fan, petals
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
    mirrored,
    nested,
    place,
    polygon,
    ring,
    spiral,
    star,
    tendril,
)


def diamond(radius: float) -> str:
    return polygon(around(radius, 4))


def _square(half: float) -> str:
    return polygon(around(half, 4) * (1 + 1j))


def corners() -> dict[str, str]:
    """Blocks for the four corners of the border."""
    point = polygon("0,0 0,-26 19,-45 19,-19")
    checks = "".join(
        place(fill(_square(8.5)), complex(x, y) * 17.5)
        for x in range(-2, 3)
        for y in range(-2, 3)
        if (x + y) % 2 == 0
    )
    return {
        "eight_points": ring(mirrored(fill(point) + cut(point, 2.4)), 4) + dots(around(36, 4) * (1 + 1j), 6),
        "coin": eye(0, 45, 39) + ring(b.Blade("0,-39 39,0", 21).draw(), 4) + fill(_square(7)),
        "lozenge": fill(_square(44))
        + fill(diamond(44), DYE)
        + fill(diamond(34))
        + fill(diamond(22), DYE)
        + fill(diamond(11)),
        "four_whorls": ring(mirrored(line(curve(spiral(23 - 23j, 1 - 23j, -2.5)), 4.4)), 2),
        "chequer": checks,
        "saltire": petals(4, 4, 62, 27, b.core, offset=0.5) + dots(around(33, 4), 7),
        "well": line(_square(41) + _square(27), 6) + fill(_square(14)) + eye(0, 6, ink=DYE),
        "seal": fill(_square(44)) + eye(0, 37, ink=DYE) + fill(star(12, 34, 17)) + eye(0, 10, 5, ink=DYE),
    }


def charms() -> dict[str, str]:
    """What a pair of dragons or birds face; symmetric left to right."""
    heart = "0,44 0,44 26,14 42,-14 26,-38 0,-22 0,-22 -26,-38 -42,-14 -26,14"
    knot = line(diamond(25), 7) + "".join(place(line(diamond(11), 6), at) for at in around(36, 4))
    return {
        "pearl": eye(0, 31, 23, 15) + dots(around(43, 12), 5.5),
        "star": fill(star(8, 50, 22)) + eye(0, 11, ink=DYE),
        "knot": knot,
        "heart": nested(heart, -2j, 0.7, 0.4),
        "seeds": dots([*around(32, 6), 0j], 13),
        "horns": mirrored(line(tendril("0,44 4,0 22,-30", 19), 7)) + dots("0,-40", 7),
        "cross": petals(4, 6, 50, 30, profile=DROP) + dots(around(40, 8)[1::2], 6),
        "fan": fan(32j, (-150, -30, -120, -60), 54, 20, profile=DROP)
        + fan(32j, (-90,), 78, 28, b.hollow, profile=DROP)
        + fill(circle(36j, 11)),
    }
