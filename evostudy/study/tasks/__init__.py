"""What a participant does on one kind of screen."""

from evostudy.common.registry import Registry
from evostudy.study.tasks.base import Task

TASKS: Registry[Task] = Registry(
    "task",
    "evostudy.tasks",
    {
        "select": "evostudy.study.tasks.select.task:SelectTask",
        "rate": "evostudy.study.tasks.rate.task:RateTask",
        "judge": "evostudy.study.tasks.judge.task:JudgeTask",
        "explore": "evostudy.study.tasks.explore.task:ExploreTask",
        "paint": "evostudy.study.tasks.paint.task:PaintTask",
        "verisimilitude": "evostudy.study.tasks.verisimilitude.task:VerisimilitudeTask",
    },
)
