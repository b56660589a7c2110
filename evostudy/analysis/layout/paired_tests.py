"""Runs the tests that a section asks for."""

import pandas as pd

from evostudy.analysis.layout.numbers import bounds
from evostudy.analysis.stats.estimates import Summary, condition_pairs, finite, holm
from evostudy.analysis.stats.two_period import paired
from evostudy.common.sections import Cell, PairedTests, Table


def paired_table(request: PairedTests) -> Table:
    columns = [request.unit, request.condition, request.value]
    rows = pd.DataFrame(list(request.rows), columns=columns).astype({request.value: float})
    names = list(rows[request.condition].unique())
    wide = rows.pivot(index=request.unit, columns=request.condition, values=request.value)
    lines: list[dict[str, Cell]] = []
    tests = []
    for first, second in ((names[a], names[b]) for a, b in condition_pairs(len(names))):
        a, b = wide[[first, second]].dropna().to_numpy().T
        test = paired(a, b)["paired_t" if request.test == "t" else "wilcoxon_signed_rank"]
        details: dict[str, Cell] = (
            {"95% CI": bounds(test["ci95"]), "t": test["t"], "df": test["df"]}
            if request.test == "t"
            else {"Ties": test["n_zero"], "Wilcoxon V": test["V"]}
        )
        difference = finite(Summary.of(a - b).mean)
        lines.append(
            {"Contrast": f"{first} − {second}", "Pairs": len(a), "Mean difference": difference, **details}
        )
        tests.append(test)
    for line, test, adjusted in zip(lines, tests, holm([test["p"] for test in tests]), strict=True):
        line |= {"p": test["p"]} | ({"Holm p": adjusted} if len(tests) > 1 else {})
        if "not_estimable" in test:
            line["Note"] = f"Not estimable: {test['not_estimable']}"
    return Table(request.caption, lines)
