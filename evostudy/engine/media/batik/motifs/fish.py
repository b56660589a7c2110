"""Fish, facing left in a box of 260 by 130, arched so as to swim around the drum."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, PLUME, Blade, Texture, fan, leaf
from evostudy.engine.media.batik.motifs.pen import DYE, curve, cut, eye, fill, line, place, polygon, tendril

_SPINE = "-118,26 -70,0 -12,-10 38,-4 76,12"
_PLUMP = (0.05, 0.74, 0.98, 1, 0.82, 0.5, 0.22)


def _body(texture: Texture, width: float, spine: str = _SPINE) -> str:
    """The texture covers the trunk; the head is laid over it."""
    body = Blade(spine, width, _PLUMP)
    cheek = [0.25, 0.2, 0.14, 0.09, 0.04, 0.01]
    gill = body.at([0.25, 0.28, 0.29, 0.28, 0.25], [-1, -0.5, 0, 0.5, 1])
    head = polygon([*body.at(cheek, 1), body.at(0), *body.at(cheek[::-1], -1), *gill])
    gills = cut(curve(gill), 3.2) + cut(curve(gill - 6 * body.heading(0.25)), 1.5)
    size = min(9.5, width / 5.5)
    face = eye(body.at(0.13, -0.12), size, size * 0.7, size * 0.42, ink=DYE) + cut(
        curve(body.at([0, 0.06], [0, 0.3]))
    )
    return body.draw(texture) + fill(head) + gills + face


def _blossom(body: Blade) -> str:
    flower = b.petals(8, 3, 25, 11, profile=DROP) + eye(0, 6, 3.5, ink=DYE)
    return b.hollow(body) + place(flower, body.at(0.46)) + place(flower, body.at(0.7), 0, 0.58)


def _skeleton(body: Blade) -> str:
    ribs = (body.at([t + 0.04, t, t + 0.04], [-0.66, 0, 0.66]) for t in body.steps(11, 0.3, 0.88))
    return b.hollow(body) + line(curve(body.at(body.steps(12, 0.25, 0.98))) + "".join(map(curve, ribs)), 3.4)


def fish() -> dict[str, str]:
    fork = leaf(70 + 10j, 6, 58, 23, bend=-0.1).draw(b.grain) + leaf(70 + 10j, 44, 56, 23, bend=0.1).draw(
        b.grain
    )
    dorsal = fan(-34 - 26j, (-14, -28, -42, -58), 58, 16, b.rib, profile=DROP, bend=0.06)
    belly = fan(-56 + 22j, (58, 24), 38, 15, b.rib) + fan(24 + 12j, (52,), 30, 13, b.rib)
    whiskers = line(tendril("-106,12 -112,-8 -100,-26", 8) + tendril("-106,30 -98,48 -80,52", 8, -1.5), 3)
    veil = fan(14 - 6j, (-14, 44, 5, 25), 112, 28, b.grain, profile=PLUME, bend=0.06)
    spines = "".join(
        leaf(complex(x, -22), -72 + x / 3, 42 - abs(x + 16) / 4, 12).draw() for x in range(44, -62, -13)
    )
    wings = fan(-52 - 14j, (-6, -20, -34), 86, 19, b.bars) + fan(-56 + 12j, (34, 16), 62, 17, b.bars)
    wriggle = "-122,26 -84,-6 -40,-20 10,-4 56,-14 96,12"
    return {
        "carp": fork + dorsal + belly + _body(b.scales, 68),
        "catfish": leaf(62 + 6j, 26, 70, 38, DROP).draw(b.grain)
        + dorsal
        + belly
        + whiskers
        + _body(b.pearls, 52),
        "goldfish": veil
        + fan(-50 - 30j, (-50, -26), 38, 16, b.rib)
        + fan(-56 + 30j, (46, 14), 34, 14, b.rib)
        + _body(b.dark_scales, 76, "-116,24 -54,-2 24,-6"),
        "perch": spines + fan(68 + 8j, (-8, 58, 14, 36), 54, 17, profile=DROP) + belly + _body(b.bars, 64),
        "blossom": fan(68 + 8j, (-6, 56, 25), 58, 24, b.veins) + dorsal + _body(_blossom, 80),
        "flying": fork + wings + _body(b.seeds, 40),
        "loach": fan(88 + 4j, (14, 74, 44), 46, 18, b.rib)
        + Blade(wriggle, 44, _PLUMP).fringe(13, 20, 11, [-1])
        + _body(b.lattice, 44, wriggle),
        "fishbone": line(tendril("72,10 96,4 112,10", 11) + tendril("72,10 80,32 94,44", 10, -1.6), 4.2)
        + dorsal
        + belly
        + _body(_skeleton, 66),
    }
