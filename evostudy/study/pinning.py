"""Keeps data from different designs apart, and records the changes that are allowed."""

import json
from pathlib import Path
from typing import Any

from evostudy.common.errors import UserError
from evostudy.study.store.log import STUDY, Event, Log
from evostudy.study.study import Study

FILES = "model and target files"
CONFIDENTIAL = ("completion_code", "recruiter", "exits")


def design_of(study: Study) -> dict[str, Any]:
    """All that makes two people's data comparable. Defaults are left out, so new options change nothing."""
    how: dict[str, Any] = {"mode": "json", "context": "design", "exclude_defaults": True}
    keys = {"design", "start", "seed", "minimum_wait_ms", "questionnaires", "comprehension_attempts"}
    design = study.file.model_dump(include=keys, **how)
    design["order of conditions"] = ", ".join(study.conditions)
    design["steps"] = ", ".join(step.key for step in next(iter(study.flows.values())))
    design["recruited by"] = None if study.file.recruiter.name == "open" else study.file.recruiter.name
    design["groups.size"] = study.file.groups and study.file.groups.size
    tasks = {f"conditions.{name}": task for name, task in study.conditions.items()}
    for step in (step for flow in study.flows.values() for step in flow):
        design[f"{step.key}.gap_hours"] = step.gap_hours or None
        if step.task and step.task not in tasks.values():
            tasks[f"{step.key} {step.condition or ''}".strip()] = step.task
    for label, task in tasks.items():
        design[label] = {"name": study.task_names[task], **task.options.model_dump(**how)}
        if task.medium:
            design[label] |= {"medium": type(task.medium).__name__, **task.medium.options.model_dump(**how)}
    return _flatten(design)


def document_of(study: Study) -> dict[str, Any]:
    return _flatten(study.file.model_dump(mode="json"))


def pin(log: Log, study: Study, fingerprint: str) -> None:
    """Called for each enrolment, inside its exclusive transaction."""
    if not check_design(log, study, fingerprint):
        log.note(
            STUDY, "pinned", {"design": design_of(study), FILES: fingerprint, "document": document_of(study)}
        )


def pinned(log: Log) -> Event | None:
    return next((event for event in reversed(log.events(STUDY)) if event.kind == "pinned"), None)


def check_design(log: Log, study: Study, fingerprint: str | None = None) -> bool:
    """Whether a design is pinned; an error if it is another. An export has no model to fingerprint."""
    first = pinned(log)
    if first is None or not log.has_participants():
        return False
    changes = _differences(first.data["design"], design_of(study))
    if fingerprint not in (None, first.data[FILES]):
        changes.append(f"{FILES}: their contents differ")
    if changes:
        remedy = "Undo the change (repeat any --set that was used), or use a new --data folder."
        if not log.has_participants("real"):
            remedy += " Only pilots and previews are stored: --discard-trials erases them."
        raise UserError(
            "\n  ".join(["this data was collected under another design:", *changes]) + f"\n{remedy}"
        )
    return True


def record_amendments(log: Log, study: Study, *, only: str = "") -> None:
    """Logs what differs from the file as last recorded, among the keys that start with `only`."""
    if not log.has_participants():
        return
    before = next(event.data["document"] for event in reversed(log.events(STUDY)) if "document" in event.data)
    after = {key: value for key, value in before.items() if not key.startswith(only)}
    after |= {key: value for key, value in document_of(study).items() if key.startswith(only)}
    if changes := _differences(before, after):
        # What changed before the first real participant is preparation, which a report need not list.
        kind = "amended" if log.has_participants("real") else "prepared"
        log.note(STUDY, kind, {"changes": changes, "document": after})


def _flatten(value: Any, prefix: str = "") -> dict[str, Any]:
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return {k: v for key, inner in items for k, v in _flatten(inner, f"{prefix}{key}.").items()}
    if isinstance(value, str) and "\n" not in value and Path(value).is_absolute():
        # A study keeps its design when it moves to another machine.
        value = Path(value).name
    return {} if value is None else {prefix[:-1]: value}


def _differences(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    def shown(value: Any) -> str:
        return "(not set)" if value is None else json.dumps(value, ensure_ascii=False)

    changes = []
    for key in before | after:
        if before.get(key) != after.get(key):
            change = f"{shown(before.get(key))} -> {shown(after.get(key))}"
            changes.append(
                f"{key}: {'changed' if key.startswith(CONFIDENTIAL) or len(change) > 300 else change}"
            )
    return changes
