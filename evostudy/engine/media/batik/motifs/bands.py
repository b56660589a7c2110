"""Units that repeat: around the drum, along the inner frame, and along the border."""

import numpy as np

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, Blade, fan, leaf, petals
from evostudy.engine.media.batik.motifs.flowers import floret
from evostudy.engine.media.batik.motifs.geometry import diamond
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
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
    row,
    spiral,
    star,
    straight,
    tendril,
)


def _turned(marks: str) -> str:
    return ring(marks, 2)


def _wave(length: float, height: float) -> str:
    x = np.linspace(-length / 2, length / 2, 25)
    return curve(x + 1j * height * np.sin(2 * np.pi * x / length))


def collars() -> dict[str, str]:
    """Pointing outwards (up) in a box of 80 by 60, whose foot is the narrower."""
    petal = "0,-29 0,-29 18,-13 33,4 30,28 30,28 0,25 -30,28 -30,28 -33,4 -18,-13"
    return {
        "lotus": nested(petal, 14j, 0.72, 0.42),
        "rays": fill(polygon("-32,28 0,-29 32,28 0,25")) + mirrored(dots("40,-12", 7)),
        "beads": eye(2j, 27, 19, 10) + mirrored(dots("41,-17", 5)),
        "fringe": mirrored(
            place(leaf(27j, -90, 55, 14, DROP).draw(), 9.5, 2.5)
            + place(leaf(27j, -90, 55, 14, DROP).draw(), 28 + 2j, 8)
        ),
        "horns": mirrored(line(tendril("0,27 2,0 14,-20", 15, 1.25), 7)),
        "arches": "".join(line(f"M{-r} 26A{r} {r * 1.5} 0 0 1 {r} 26", 5.5) for r in (33, 20))
        + dots("0,16", 8),
        "trefoil": fan(27j, (-142, -38), 42, 17) + fan(27j, (-90,), 56, 21),
        "blossoms": floret(0, 28),
    }


def frames() -> dict[str, str]:
    """In a box of 80 by 40."""
    return {
        "dogtooth": row(fill(polygon("-20,16 0,-16 20,16")), (-20, 20)),
        "dots": dots("-20,0 20,0", 11),
        "rope": row(Blade("-17,14 -6,8 6,-8 17,-14", 14).draw(), (-26.7, 0, 26.7)),
        "key": line(straight("-40,12 -20,12 -20,-12 20,-12 20,12 40,12"), 5) + dots("0,5 -40,-5 40,-5", 5.5),
        "wave": line(_wave(80, 10), 5) + dots("-20,8 20,-8", 5.5),
        "lozenges": row(fill(diamond(18)) + fill(diamond(8), DYE), (-20, 20)),
        "ladder": row(line(straight("0,-13 0,13"), 5.5), range(-32, 40, 16)),
        "stitched": fill(polygon("-40.5,-15 40.5,-15 40.5,15 -40.5,15"))
        + row(cut(straight("-7,-7 7,7") + straight("7,-7 -7,7"), 4), (-20, 20)),
    }


def borders() -> dict[str, str]:
    """In a box of 200 by 100."""
    bloom = petals(7, 3, 25, 14, profile=DROP) + eye(0, 7, 4, ink=DYE)
    vine = line(curve("-22,-18 -16,8 -34,22"), 3) + place(bloom, -54 + 14j, 0, 1.15)
    vine += leaf(-22 - 22j, -28, 44, 17).draw(b.rib) + leaf(-88 - 12j, -100, 32, 14).draw()
    whorl = line(curve([0j, -9 + 22j, *spiral(-50, -34 + 39j, 2.8)]), 5) + dots("-98,-38 -3,-38", 4)
    fret = line(
        straight("-100,38 -88,38 -88,-38 -12,-38 -12,20 -52,20 -52,0 -32,0 -32,-19 -70,-19 -70,38 0,38"), 7
    )
    peak = (
        fill(polygon("-50,44 0,-44 50,44")) + cut(polygon("-34,35 0,-25 34,35"), 4) + eye(14j, 11, 5, ink=DYE)
    )
    arch = "".join(line(f"M{-r} 42A{r} {r * 1.15} 0 0 1 {r} 42", 5) for r in (47, 35, 23)) + dots("0,34", 9)
    spray = fan(2j, (-130, -50), 40, 14) + fan(2j, (-90,), 46, 15)
    coin = (
        line(circle(0, 43), 4) + ring(Blade("0,-42 42,0", 21).draw(), 4) + eye(0, 7) + dots("50,-36 50,36", 5)
    )
    lozenge = line(polygon("-72,0 0,-43 72,0 0,43"), 5) + petals(4, 3, 30, 18, b.rib) + dots("-44,0 44,0", 5)
    lozenge += mirrored(place(fill(star(8, 24, 11)), 100) + dots("62,-32 62,32 82,-38 82,38", 5))
    garland = "".join(
        leaf(x, way * 36, 70, 27, bend=-way * 0.04).draw(b.veins)
        for x in (30, -36.7, -103.3)
        for way in (-1, 1)
    )
    units = {
        "vine": line(_wave(200, 33), 4.6) + _turned(vine),
        "whorls": _turned(whorl),
        "meander": row(fret, (0, 100)),
        "mountains": row(peak, (-50, 50)) + row(floret(-22j, 19), (-100, 0, 100)),
        "waves": row(arch + dots("0,-32", 7), (-50, 50)) + row(spray, (-100, 0, 100)),
        "coins": row(coin, (-50, 50)) + dots("-100,-36 -100,36", 5),
        "lozenges": lozenge,
        "garland": garland + line(straight("-100,0 100,0"), 3),
    }
    # Ornament on a joint is cut in half, so that the border stops clean at a corner.
    window = 'x="-100.5" y="-50" width="201" height="100" viewBox="-100.5 -50 201 100"'
    return {name: f"<svg {window}>{unit}</svg>" for name, unit in units.items()}
