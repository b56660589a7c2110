"""Butterflies, head up, within about 100 of the origin. In Miao myth the Butterfly Mother bore all people."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, PLUME, Blade, fan, leaf
from evostudy.engine.media.batik.motifs.flowers import floret
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
    around,
    circle,
    curve,
    cut,
    dots,
    eye,
    line,
    mirrored,
    nested,
    place,
    polygon,
    shape,
    spiral,
    straight,
    tendril,
    trace,
)


def _butterfly(wings: str, feeler: str, girth: float = 20) -> str:
    body = Blade("0,-34 0,66", girth).draw(b.bars)
    head = shape(circle(-38j, 11)) + mirrored(dots("5,-40", 2.8, DYE))
    return mirrored(wings + feeler) + body + head


def butterflies() -> dict[str, str]:
    curled = line(tendril("2,-44 6,-72 20,-92", 10), 3)
    clubbed = line(curve("2,-44 8,-72 22,-92"), 2.6) + dots("23,-94", 5.5)
    feathered = Blade("2,-46 10,-74 30,-94", 15).draw(b.veins)

    fore = "4,-10 4,-10 30,-52 70,-64 98,-54 98,-54 90,-20 64,4 30,4"
    hind = "4,2 4,2 46,8 72,30 62,56 56,92 56,92 38,66 16,50"
    rays = cut("".join(straight([14 - 12j, tip]) for tip in trace("54,-52 80,-48 74,-24 54,-6", 5)), 2.2)
    swallowtail = nested(hind, 40 + 34j, 0.72, 0.45, 0.2) + nested(fore, 0) + rays
    swallowtail += dots(trace("70,-56 88,-50 82,-24 64,-5", 7), 3, DYE)

    whorls = "".join(
        shape(circle(centre, radius)) + cut(curve(spiral(centre, centre - radius + 2, turns)), 4)
        for centre, radius, turns in ((38 + 44j, 31, -2.6), (54 - 22j, 43, 3.4))
    )
    blossom = b.petals(8, 4, 29, 13, profile=DROP) + eye(0, 7, 4, ink=DYE)
    oval = "4,-8 4,-8 26,-50 68,-64 98,-38 86,0 44,8"
    lobe = "4,4 4,4 50,14 72,44 54,74 22,60"
    flowered = nested(lobe, 40 + 42j, 0.82) + floret(42 + 43j, 19) + nested(oval, 56 - 26j, 0.87)
    flowered += place(blossom, 59 - 27j, 0, 0.92)

    moth = leaf(4 + 2j, 52, 88, 52, DROP).draw(b.dark_scales) + leaf(2 - 14j, -8, 102, 68, DROP).draw()
    moth += eye(70 - 23j, 20, 15, 10, 4, ink=DYE) + dots(around(26, 16, 70 - 23j), 2, DYE)
    kite = shape(polygon("6,6 76,20 34,86")) + cut(polygon("19,16 64,25 36,70"), 3) + dots("39,37", 8, DYE)
    kite += shape(polygon("6,-4 44,-72 106,4")) + "".join(
        cut(polygon(outline), 3.4) for outline in ("19,-10 45,-57 90,-4", "33,-17 47,-40 69,-14")
    )
    ribbons = Blade("6,10 30,34 30,66 54,92", 30, PLUME).draw(b.ocellus)
    ribbons += Blade("6,4 44,14 66,40 94,44", 28, PLUME).draw(b.ocellus)
    ribbons += Blade("4,-6 46,-36 96,-44", 56).draw(b.core, b.rib)
    return {
        "swallowtail": _butterfly(swallowtail, clubbed, 17),
        "whorl": _butterfly(whorls, curled),
        "blossom": _butterfly(flowered, curled),
        "moth": _butterfly(moth, feathered, 28),
        "leaf": _butterfly(
            fan(4 + 4j, (58,), 92, 40, b.veins, bend=-0.06) + fan(4 - 6j, (8, -32), 100, 42, b.veins), curled
        ),
        "feather": _butterfly(
            fan(4 + 4j, (68, 46, 24), 84, 21, b.hollow, profile=DROP)
            + fan(4 - 8j, (4, -14, -32, -50), 100, 24, b.ocellus, profile=DROP),
            clubbed,
        ),
        "kite": _butterfly(kite, line(straight("2,-44 10,-92 30,-92 30,-76 19,-76 19,-83"), 3), 16),
        "ribbon": _butterfly(ribbons, feathered, 17),
    }
