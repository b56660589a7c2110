"""Birds, facing left in a box of 300 by 200."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, HORN, PLUME, Blade, Texture, fan, leaf
from evostudy.engine.media.batik.motifs.flowers import floret
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
    circle,
    curve,
    cut,
    dots,
    eye,
    line,
    loop,
    mirrored,
    place,
    polar,
    polygon,
    scalloped,
    shape,
    straight,
    tendril,
)

_BODY = (0.24, 0.3, 0.62, 0.96, 1, 0.75, 0.25)


def _head(at: complex, crest: str = "", *, beak: float = 20, turn: float = 0, radius: float = 14) -> str:
    bill = Blade([4 - radius + 1j, -radius - beak / 2 + 1j, -radius - beak + 4j], 11, HORN).draw()
    return place(crest + bill + shape(circle(0, radius)) + eye(-2 - 1j, 7, 4.8, 3, ink=DYE), at, turn)


def _wing(root: complex, angle: float, length: float) -> str:
    """Flight feathers that shorten towards the tail, under a row of coverts."""
    feathers = (leaf(root, angle + 15 * i, length * (1 - 0.07 * i), 21, bend=0.08) for i in range(5))
    coverts = fan(root, [angle + 4 + 20 * i for i in range(4)], length * 0.42, 15, profile=DROP)
    return "".join(feather.draw(b.rib) for feather in list(feathers)[::-1]) + coverts


def _legs(at: complex, length: float) -> str:
    foot = place(line(straight("-13,0 0,0 9,3") + straight("0,0 -10,8"), 3), -4 + length * 1j)
    leg = line(straight([0j, 4 + length * 0.5j, -4 + length * 1j]), 3.4) + foot
    return place(leg, at, 12) + place(leg, at + 14, -10)


def _plumes(spines: str, width: float, profile: b.Profile, *textures: Texture) -> str:
    return "".join(Blade(spine, width, profile).draw(*textures) for spine in spines.split("|"))


def _branch(spine: str) -> str:
    twig = Blade(spine, 5, (1, 1, 0.6))
    return twig.fringe(24, 21, 10) + twig.draw()


def _pheasant() -> str:
    tail = _plumes("0,22 60,44 142,40|0,20 66,14 146,-14|0,18 54,-22 132,-68", 25, b.LEAF, b.chevrons)
    body = Blade("-98,-44 -96,-10 -72,22 -30,30 14,18", 54, _BODY).draw(b.scales)
    wing = Blade("-68,6 -30,2 14,-22", 34).draw(b.core, b.rib)
    crest = fan(-6j, (-10, -38, -66), 42, 11, bend=0.12)
    filler = floret(-10 - 66j, 13) + floret(-130 + 50j, 11) + _branch("0,80 60,76 130,80")
    return tail + _legs(-56 + 48j, 36) + body + wing + _head(-100 - 52j, crest) + filler


def _phoenix() -> str:
    ribbons = "-14,36 30,56 76,74 142,66|-14,34 36,36 80,14 146,18|-14,32 36,16 70,-34 138,-54"
    curls = line(tendril("0,44 14,70 -4,86", 9, 1.5) + tendril("56,-24 62,-62 84,-84", 9, 1.5))
    body = Blade("-104,-38 -94,-16 -96,14 -62,38 -4,34", 42, _BODY).draw(b.pearls)
    crest = line(tendril("0,-10 4,-28 16,-36", 7) + tendril("-4,-10 -8,-24 -16,-32", 6, -1.5), 3.2)
    wings = _wing(-62 + 20j, -92, 112) + fan(-66 + 44j, (140, 105, 70), 46, 17, b.rib)
    return curls + _plumes(ribbons, 34, PLUME, b.ocellus) + wings + body + _head(-108 - 44j, crest)


def _peacock() -> str:
    root = 12 + 40j
    outer = fan(root, range(-138, 20, 19), 128, 32, b.ocellus, profile=PLUME)
    inner = fan(root, range(-128, 10, 19), 72, 17, b.hollow, profile=DROP)
    body = Blade("-104,-18 -94,10 -82,44 -36,56 26,40", 46, _BODY).draw(b.seeds)
    stalks = [polar(32, angle) for angle in (-120, -92, -64)]
    crest = line("".join(straight([0j, tip]) for tip in stalks), 2) + dots(stalks, 5)
    wing = Blade("-66,46 -26,50 20,38", 28).draw(b.dark_scales)
    return outer + inner + _legs(-44 + 72j, 16) + body + wing + _head(-108 - 24j, crest, radius=12)


def _crane() -> str:
    body = Blade("-98,-34 -76,-22 -70,8 -30,20 10,16 56,18", 40, (0.25, 0.25, 0.3, 0.8, 1, 0.8, 0.3)).draw(
        b.seeds
    )
    legs = line(
        straight("40,24 88,40 132,42 144,34")
        + straight("132,42 144,48")
        + straight("40,26 80,54 122,66 136,62"),
        3.2,
    )
    wings = fan(-18 + 24j, (28, 46, 64, 82, 100), 72, 19, b.hollow, profile=DROP)
    wings += fan(-14 + 8j, range(-20, -111, -15), 104, 21, b.hollow, profile=DROP)
    wings += fan(-14 + 8j, range(-26, -111, -20), 54, 17, profile=DROP)
    filler = floret(116 - 56j, 18) + floret(-96 + 56j, 22) + floret(-88 - 80j, 11)
    tail = fan(46 + 18j, (-28, 12, -8), 52, 15, b.rib)
    return legs + tail + wings + body + _head(-104 - 38j, dots("2,-14", 6), beak=34, radius=11) + filler


def _swallow() -> str:
    tail = _plumes("10,4 70,-4 144,-44|10,4 70,14 144,52", 20, b.LEAF, b.rib)
    wings = _plumes("-62,0 -44,-56 40,-92|-62,8 -44,60 40,94", 44, b.LEAF, b.grain)
    body = Blade("-98,2 -40,4 36,4", 44, (0.5, 0.9, 1, 0.85, 0.55, 0.2)).draw(b.lattice)
    filler = floret(122 + 4j, 13) + floret(44 - 46j, 12) + floret(44 + 52j, 12)
    return (
        tail
        + wings
        + body
        + _head(-104 + 2j, radius=19)
        + filler
        + floret(-104 - 60j, 19)
        + floret(-104 + 64j, 19)
    )


def _rooster() -> str:
    sickles = "14,14 60,22 92,50 90,86|14,12 70,-4 120,18 132,64"
    sickles += "|12,10 52,-38 112,-40 144,0|8,8 20,-56 70,-86 124,-70"
    body = Blade("-84,-46 -76,-6 -48,22 -10,24 26,4", 66, (0.3, 0.45, 0.8, 1, 0.8, 0.3)).draw()
    hackles = fan(-84 - 46j, (112, 52, 92, 72), 52, 14, b.rib)
    comb = fan(-4j, (-130, -40, -100, -70), 34, 15, profile=DROP) + fan(-8 + 6j, (112,), 26, 13, profile=DROP)
    wing = Blade("-66,8 -30,24 16,12", 42).draw(b.dark_scales)
    head = _head(-88 - 54j, comb, turn=8)
    return (
        _plumes(sickles, 25, b.LEAF, b.pearls)
        + _legs(-42 + 56j, 30)
        + body
        + wing
        + hackles
        + head
        + floret(-124 + 56j, 14)
    )


def _duck() -> str:
    water = line(
        "".join(
            scalloped([complex(x, y) for x in range(start, 146, 36)], 0.7)
            for start, y in ((-144, 78), (-126, 92))
        ),
        3.2,
    )
    body = Blade("-84,-30 -76,6 -46,32 10,34 62,18 92,-16", 66, (0.35, 0.6, 0.95, 1, 0.85, 0.5, 0)).draw(
        b.bars
    )
    sail = fan(-34 + 22j, (-4, -22, -42, -62), 84, 28, b.core, profile=DROP)
    lotus = line(curve("120,66 126,10 118,-44"), 3.2) + fan(
        118 - 42j, (-160, -20, -125, -55, -90), 34, 15, b.rib
    )
    crest = fan(2 - 8j, (28, 4, -20), 50, 14, b.rib, bend=0.1)
    return water + lotus + body + sail + _head(-88 - 40j, crest, radius=21, beak=26) + floret(30 - 78j, 12)


def _owl() -> str:
    wing = "".join(
        leaf(18 - 4j, angle, length, 25, bend=-0.06).draw(b.bars)
        for angle, length in ((50, 84), (31, 108), (12, 124), (-7, 128), (-26, 126))
    )
    wing += fan(18 - 4j, (40, 14, -12, -38), 54, 20, b.hollow, profile=DROP)
    tail = fan(44j, (62, 118, 90), 52, 19, b.rib)
    body = Blade("0,-30 0,66", 64, (0.6, 0.95, 1, 0.8, 0.2)).draw(b.dark_scales)
    skull = "0,-72 22,-76 38,-92 38,-92 40,-52 26,-24 0,-18 -26,-24 -40,-52 -38,-92 -38,-92 -22,-76"
    face = mirrored(eye(18 - 52j, 15.5, 12, 7, ink=DYE)) + cut(polygon("0,-42 4,-34 0,-25 -4,-34"), 2.4)
    return mirrored(wing) + tail + body + shape(loop(skull)) + face + mirrored(floret(122 + 78j, 12))


def birds() -> dict[str, str]:
    drawings = (_pheasant, _phoenix, _peacock, _crane, _swallow, _rooster, _duck, _owl)
    return {draw.__name__.lstrip("_"): draw() for draw in drawings}
