from joblib import parallel_config

from evostudy.app.reproduction import guided, modules
from evostudy.common.sections import Plot, Table
from evostudy.engine.methods.guided import comparison


def test_the_styleie_chapter_has_a_falling_curve_for_each_method_from_one_start(monkeypatch):
    monkeypatch.setattr(comparison, "GENERATIONS", 10)
    with parallel_config(backend="sequential"):
        [section] = guided.sections(quick=True)
    assert guided in modules("styleie")
    plots = [block for block in section.blocks if isinstance(block, Plot)]
    assert len(plots) == 2
    for plot in plots:
        for method in ("DeepIE", "StyleIE", "Guided"):
            curve = [row[plot.y] for row in plot.rows if row["Method"] == method][:10]
            assert curve[0] == 1 > curve[-1]
            assert curve == sorted(curve, reverse=True)
    finding = next(block for block in section.blocks if isinstance(block, Table))
    assert [row["Paper"] for row in finding.rows] == ["StyleIE does better with a target"] * 2
