from string import ascii_uppercase as LETTERS

from evostudy.study.file.mistakes import mistake
from evostudy.study.file.schema import Design


def williams(count: int) -> list[list[int]]:
    """Orders in which each condition takes each period, and follows each other one, equally often."""
    first = [(step + 1) // 2 if step % 2 else -(step // 2) % count for step in range(count)]
    square = [[(condition + shift) % count for condition in first] for shift in range(count)]
    return square + [order[::-1] for order in square] if count % 2 else square


def sequences(design: Design, conditions: list[str]) -> dict[str, list[str]]:
    """The arms, labelled by letters; A is the study's first condition."""
    if design == "free":
        return {"A": conditions}
    if len(conditions) > len(LETTERS):
        raise mistake(("conditions",), f"a study can compare at most {len(LETTERS)} conditions")
    if design == "crossover":
        orders = williams(len(conditions))
    elif design == "between":
        orders = [[index] for index in range(len(conditions))]
    else:
        orders = [list(range(len(conditions)))]
    return {"".join(LETTERS[i] for i in order): [conditions[i] for i in order] for order in orders}
