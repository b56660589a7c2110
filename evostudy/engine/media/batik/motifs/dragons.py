"""Dragons, facing left in a box of 300 by 200. The Miao dragon borrows its body from other creatures."""

from evostudy.engine.media.batik.motifs import blade as b
from evostudy.engine.media.batik.motifs.blade import DROP, HORN, SERPENT, Blade, fan, leaf
from evostudy.engine.media.batik.motifs.flowers import floret
from evostudy.engine.media.batik.motifs.pen import (
    DYE,
    cut,
    eye,
    fill,
    line,
    loop,
    mirrored,
    place,
    polygon,
    shape,
    tendril,
)


def _head(horns: str, at: complex, turn: float = 0) -> str:
    mane = fan(12 + 4j, (75, 45, 15, -15), 40, 14, b.rib, bend=-0.14)
    skull = (
        "22,-2 14,-18 -4,-22 -18,-13 -32,-12 -40,-21 -49,-16 -47,-2 -32,2 -10,5 -10,5 -24,17 -40,18 -40,18"
    )
    skull += " -32,26 -8,25 14,17"
    teeth = polygon("-42,0 -38,9 -34,1") + polygon("-31,1 -27,9 -23,2") + polygon("-36,19 -33,12 -29,19")
    beard = fan(-14 + 20j, (112, 78), 22, 8, bend=-0.12)
    face = (
        eye(-4 - 8j, 8.5, 6, 3.6, ink=DYE)
        + eye(-42 - 11j, 2.4, ink=DYE)
        + cut(tendril("-20,21 -4,18 8,11", 6, -1.2))
    )
    whisker = line(tendril("-28,-12 -26,-26 -32,-36", 6, -1.3), 2.2)
    return place(mane + horns + beard + whisker + shape(loop(skull)) + fill(teeth) + face, at, turn)


def _leg(at: complex, turn: float = 0) -> str:
    claws = fan(-12 + 30j, (200, 155, 110, 55), 18, 7, bend=-0.15)
    return place(claws + Blade("0,0 7,16 0,26 -13,30", 15, (1, 0.9, 0.6, 0.45)).draw(), at, turn)


def _cloud(at: complex, turn: float = 0) -> str:
    return place(mirrored(line(tendril("0,9 3,-1 10,-6", 6.5))) + leaf(-5j, -90, 13, 6).draw(), at, turn)


def _florets(*centres: complex) -> str:
    return "".join(floret(centre, 11) for centre in centres)


def dragons() -> dict[str, str]:
    antlers = line(tendril("0,-18 6,-38 20,-50", 7.5, -1.2) + tendril("8,-14 24,-26 40,-28", 8, -1.3), 3.2)
    buffalo = place(mirrored(Blade("2,0 24,-6 35,-22 26,-42", 15, HORN).draw(b.bars)), 2 - 17j)
    crest = fan(2 - 14j, (-30, -62, -94), 38, 13, b.rib, profile=DROP)
    spike = Blade("0,-16 14,-36 42,-44", 13, HORN).draw(b.bars)

    river = Blade("-86,-26 -58,-8 -62,36 -26,56 6,20 14,-36 50,-52 72,-10 78,36 108,44 120,10", 34, SERPENT)
    ox = Blade("-86,-8 -56,16 -20,26 30,14 74,24 108,6 112,-34", 52, (0.5, 0.85, 1, 1, 0.8, 0.45, 0.2))
    coil = Blade(
        "-84,-16 -54,-26 -18,-58 40,-70 96,-46 112,12 76,62 18,64 -14,24 2,-18 44,-24 66,6 46,26 30,12",
        28,
        SERPENT,
    )
    carp = Blade("-88,-4 -50,22 0,34 50,18 80,-20", 70, (0.45, 0.85, 1, 0.92, 0.6, 0.22))
    centipede = Blade(
        "-84,-36 -40,-44 20,-58 84,-50 102,-14 60,8 -10,16 -50,40 -20,64 50,62 104,56", 23, SERPENT
    )
    vine = Blade("-88,16 -58,34 -28,4 -4,-40 32,-34 48,20 84,38 104,0", 22, SERPENT)
    flier = Blade("-88,-6 -60,18 -24,44 24,42 62,52 102,42 114,6", 30, SERPENT)
    silkworm = Blade("-84,26 -52,8 -26,-34 24,-50 72,-24 86,20 62,52", 50, (0.6, 0.9, 1, 1, 1, 0.85, 0.5))
    wing = "".join(
        leaf(-20 + 32j, angle, length, 21, bend=0.1).draw(b.veins)
        for angle, length in ((-24, 100), (-42, 122), (-60, 128), (-78, 118), (-96, 96))
    )
    foliage = "".join(
        leaf(vine.at(along), angle, 56, 25, bend=0.1).draw(b.veins)
        for along, angle in (
            (0.14, 70),
            (0.26, 35),
            (0.36, -135),
            (0.47, -95),
            (0.56, -30),
            (0.7, 110),
            (0.8, 50),
        )
    )
    return {
        "river": river.fringe(14, 17, 9, [-1])
        + _leg(-62 + 44j, 35)
        + _leg(6 + 34j, -35)
        + _leg(90 + 48j)
        + fan(120 + 14j, (-125, -65, -95), 54, 18, b.rib)
        + river.draw(b.scales)
        + _head(antlers, -96 - 30j)
        + _cloud(-22 - 72j)
        + _florets(-128 + 60j, 116 - 76j),
        "buffalo": ox.fringe(15, 20, 12, [-1])
        + _leg(-48 + 38j, 20)
        + _leg(-12 + 46j)
        + _leg(50 + 38j)
        + _leg(88 + 38j, -30)
        + fan(112 - 30j, (-150, -60, -105), 48, 20, b.core)
        + ox.draw(b.coils)
        + _head(buffalo, -96 - 18j)
        + _cloud(-10 - 58j)
        + _cloud(40 - 62j)
        + _florets(-124 + 62j),
        "coiled": coil.fringe(13, 15, 9, [-1])
        + _leg(-52 - 14j, -10)
        + _leg(-10 + 44j, 60)
        + coil.draw(b.pearls)
        + _head(spike, -96 - 16j, -8)
        + _cloud(-100 + 66j)
        + _florets(134 + 82j, 134 - 82j),
        "fish": fan(78 - 16j, (-5, -100, -36, -68), 68, 24, b.grain, bend=0.06)
        + carp.fringe(15, 32, 15, [-1])
        + fan(-34 + 52j, (70, 35), 42, 16, b.rib)
        + fan(34 + 48j, (50, 15), 44, 16, b.rib)
        + carp.draw(b.dark_scales)
        + _head(crest, -96 - 16j, 10)
        + _cloud(-4 - 68j)
        + _florets(-118 + 64j, 120 + 58j),
        "centipede": centipede.fringe(12, 21, 6)
        + line(tendril("102,56 120,50 130,36", 8, -1.4))
        + line(tendril("102,56 118,60 130,68", 8, 1.4))
        + centipede.draw(b.bars)
        + _head(antlers, -96 - 32j)
        + _florets(-116 + 62j),
        "leaf": foliage
        + fan(104 + 4j, (-120, -55, -88), 62, 25, b.veins)
        + vine.draw(b.seeds)
        + _head(crest, -96 + 2j, 8)
        + _florets(-112 - 74j, -124 + 76j),
        "winged": wing
        + _leg(-40 + 44j, 20)
        + _leg(44 + 54j)
        + fan(114 + 10j, (-125, -65, -95), 62, 20, b.ocellus, profile=b.PLUME)
        + flier.draw(b.chevrons)
        + _head(spike, -96 - 18j, 6)
        + _florets(-120 + 64j, 104 - 80j),
        "silkworm": silkworm.fringe(17, 22, 15, [-1])
        + silkworm.fringe(20, 18, 7, [1])
        + fan(66 + 50j, (200, 125, 162), 52, 18, b.hollow, profile=DROP)
        + silkworm.draw(b.sawtooth)
        + _head(buffalo, -96 + 22j, -6)
        + floret(22 + 6j, 15)
        + _cloud(-100 - 76j)
        + _cloud(124 + 72j)
        + _florets(130 - 76j),
    }
