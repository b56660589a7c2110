"""Learning curves of DeepIE, StyleIE and guided evolution, with simulated choosers."""

from typing import Any

from evostudy.common.sections import Cell, Paragraph, Plot, Section, Table

PAPER = "styleie"

_MEASURES = {"colour": "pooled colour", "edges": "the layout of edges"}


def sections(*, quick: bool) -> list[Section]:
    from evostudy.engine.methods.guided import comparison
    from evostudy.engine.methods.guided.trial import Chooser

    first = comparison.FIRST_FRESH_TARGET
    targets = {
        number: comparison.generated_target(number) for number in range(first, first + (2 if quick else 40))
    }
    results = {}
    for measure, words in _MEASURES.items():
        choosers = [
            Chooser(
                targets=[target] * comparison.GENERATIONS,
                measure=measure,
                noise=comparison.NOISE,
                seed=number,
            )
            for number, target in targets.items()
        ]
        results[words] = {method: comparison.curves(method, choosers) for method in comparison.NAMES}
    how = Paragraph(
        f"Simulated choosers steered each method towards {len(targets)} targets drawn from the built-in "
        f"generator (weights {comparison.weights_name()}). Each selected the 2 to 4 pictures that seemed "
        "closest, by a noisy impression of one measure. Every method met the same targets, first populations "
        "and errors, with the sliders where it did best on other targets. None of this shows what people do."
    )
    against = [{"Likeness by": words} | comparison.verdict(found) for words, found in results.items()]
    return [
        Section(
            "Learning curves with simulated choosers",
            [
                how,
                *(_plot(words, found) for words, found in results.items()),
                Table("StyleIE against DeepIE", [_papers_finding(*each) for each in results.items()]),
                Paragraph(
                    "In the paper's second experiment, which had a target, people rated StyleIE higher and "
                    "preferred it. It measured no distance, so only the direction can be compared. A ratio "
                    "is of mean distances, with its 95% interval; below 1, the method named first is closer."
                ),
                Table("Guided at generations 10 and 7 against the better baseline at 20", against),
            ],
        )
    ]


def _plot(words: str, results: dict[str, Any]) -> Plot:
    from evostudy.engine.methods.guided.comparison import NAMES

    rows = [
        {"Method": NAMES[method], "Generation": generation, "Share of first distance": distance / curve[0]}
        for method, curves in results.items()
        for curve in curves.tolist()
        for generation, distance in enumerate(curve, 1)
    ]
    caption = f"Distance of the closest picture selected so far, in {words}"
    return Plot(caption, rows, "Generation", "Share of first distance", "Method")


def _papers_finding(words: str, results: dict[str, Any]) -> dict[str, Cell]:
    from evostudy.engine.methods.guided.comparison import Ratio

    ratio = Ratio.of(results["style_ie"][:, -1], results["deep_ie"][:, -1])
    return {
        "Likeness by": words,
        "Paper": "StyleIE does better with a target",
        "Ratio at the last generation": str(ratio),
        "Direction": "agrees" if ratio.high < 1 else "differs" if ratio.low > 1 else "not clear",
    }
