"""What a package of your own needs to add a medium, a breeding method or a task."""

from evostudy.common.settings import LocalPath, Settings, Wording
from evostudy.engine.media.base import BoundedMedium, Medium
from evostudy.engine.methods.breeder import Breeder, Brood, Choice
from evostudy.study.pictures import File, Stored, drawn
from evostudy.study.tasks.base import Action, Column, Outcome, Refused, Task, TaskOptions

__all__ = [
    "Action",
    "BoundedMedium",
    "Breeder",
    "Brood",
    "Choice",
    "Column",
    "File",
    "LocalPath",
    "Medium",
    "Outcome",
    "Refused",
    "Settings",
    "Stored",
    "Task",
    "TaskOptions",
    "Wording",
    "drawn",
]
