"""Shows twenty ready-made pictures each round and saves the selection. It breeds nothing."""

import base64
import random
from pathlib import Path
from typing import Any, ClassVar

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models

FILES = sorted(Path("_static").glob("*.webp"))
SOURCES = {
    "files": [f"/static/{path.name}" for path in FILES],
    "inline": [f"data:image/webp;base64,{base64.b64encode(path.read_bytes()).decode()}" for path in FILES],
}


class C(BaseConstants):
    NAME_IN_URL = "grid"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 40


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    selected = models.StringField()


class Grid(Page):
    form_model = "player"
    form_fields: ClassVar = ["selected"]

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Any]:
        return {"pictures": random.sample(SOURCES[player.session.config["name"]], 20)}


page_sequence = [Grid]
