"""A JSON Schema of the study file, so that editors can complete and check it."""

from typing import Any

from pydantic.json_schema import models_json_schema

from evostudy.engine.media import MEDIA
from evostudy.study.file.reading import PRESETS
from evostudy.study.file.schema import StudyFile
from evostudy.study.tasks import TASKS
from evostudy.study.text import read_yaml


def json_schema() -> dict[str, Any]:
    holders: list[Any] = [registry[name] for registry in (TASKS, MEDIA) for name in registry.names()]
    options = [holder.Options for holder in holders]
    references, schema = models_json_schema([(model, "validation") for model in {StudyFile, *options}])
    definitions = schema["$defs"]

    # Which options apply depends on `name` and `medium`, so an editor is offered all of them.
    keys: dict[str, Any] = {"name": {"enum": TASKS.names()}, "medium": {"enum": MEDIA.names()}}
    for model in options:
        for key, rule in definitions[references[model, "validation"]["$ref"].rpartition("/")[2]][
            "properties"
        ].items():
            keys.setdefault(key, {"anyOf": [], "description": rule.get("description", "")})["anyOf"].append(
                rule
            )
    task = {"type": ["object", "null"], "properties": keys, "additionalProperties": False}
    definitions["TaskOptions"], task_options = task, {"$ref": "#/$defs/TaskOptions"}

    root = definitions.pop("StudyFile")
    top = root["properties"]
    top["task"] = {"anyOf": [task_options, keys["name"]]}
    top["conditions"] = {"type": "object", "additionalProperties": task_options}
    definitions["Visit"]["properties"]["task"] = task_options
    for questionnaire in definitions["Questionnaires"]["properties"].values():
        questionnaire["items"] = {"anyOf": [questionnaire["items"], {"enum": list(read_yaml(PRESETS))}]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}
