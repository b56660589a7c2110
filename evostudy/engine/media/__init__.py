"""What a genome looks like."""

from evostudy.common.registry import Registry
from evostudy.engine.media.base import Medium

MEDIA: Registry[Medium] = Registry(
    "medium",
    "evostudy.media",
    {
        "stylegan": "evostudy.engine.media.stylegan.medium:StyleGan",
        "biomorph": "evostudy.engine.media.biomorph:Biomorph",
        "batik": "evostudy.engine.media.batik.medium:Batik",
        "gray_scott": "evostudy.engine.media.gray_scott:GrayScott",
        "lenia": "evostudy.engine.media.lenia:Lenia",
    },
)
