import numpy as np
import pandas as pd
import pytest

from tablegen import InputError
from tablegen.reading.expressions import Condition
from tests.reading.reads import by_method, counted, offered, read_sheet

FRAME = pd.DataFrame(
    {
        "best": [100, 101, 103, np.nan, -5],
        "run time": [0.5, 2, 60, 60, 1],
        "status": ["ok", "ok", "timeout", "crash", "ok"],
        "valid": [True, False, True, False, True],
    }
)


@pytest.mark.parametrize(
    "expression",
    [
        "best <= 101",
        "best != 100",
        "100 < best <= 103",
        "status == 'ok' and `run time` < 2",
        "status == 'ok' & best > 100 | `run time` == 60",
        "not valid or ~(best > 0)",
        "valid == True",
        "status in ['ok', 'crash']",
        "status not in ('ok', 'crash')",
        "best == [100, 103]",
        "abs(best - 100) / 100 < 0.02",
        "best % 2 == 1 and -best ** 2 < -50",
        "best.isna()",
        "best.notna() and status.str.contains('o.')",
        "status.str.startswith('t') or best.between(-5, 100)",
        "status.isin(['crash'])",
    ],
)
def test_agrees_with_pandas(saved, expression):
    wanted = FRAME.eval(expression, engine="python").tolist()
    for source in (FRAME, saved(FRAME.to_csv(index=False))):
        assert Condition(read_sheet(source), expression, "where").holds().tolist() == wanted


@pytest.mark.parametrize(
    "expression",
    [
        "best +",
        "best",
        "status > 3",
        "best.sum() > 1",
        "@best > 1",
        "open('f')",
        "status == ok",
        "best.__class__",
    ],
)
def test_anything_else_is_refused(expression):
    with pytest.raises(InputError, match="where="):
        Condition(read_sheet(FRAME), expression, "where").holds()


def test_cells_and_names_are_only_values(saved, tmp_path):
    code = f"open(r'{tmp_path / 'made'}', 'w')"
    path = saved(pd.DataFrame({"method": ["A", "B"], code: [code, "1+1"]}).to_csv(index=False))
    assert by_method(counted(path, success_if=f"`{code}` == '1+1'")) == {"A": "0/1", "B": "1/1"}
    assert not (tmp_path / "made").exists()


def test_a_bound_is_met_as_on_paper():
    frame = pd.DataFrame({"method": ["A", "B"], "best": [115, 115.001], "optimum": 100})
    assert not frame.eval("best <= 1.15 * optimum").any()
    assert by_method(counted(frame, success_if="best <= 1.15 * optimum")) == {
        "A": "1/1",
        "B": "0/1",
    }


@pytest.mark.parametrize("cell, wanted", [("", ["1/2", "1/1"]), ("timeout", ["1/2"])])
def test_a_run_without_a_value_is_never_dropped_unasked(saved, cell, wanted):
    path = saved(f"solver,best\nA,3\nA,{cell}\nB,9\nB,1\n")
    with pytest.raises(InputError, match="line 3: best < 5 has no answer") as stop:
        counted(path, success_if="best < 5")
    calls = (call.removeprefix("tablegen.") for call in offered(stop.value))
    assert [eval(call)["", "A"] for call in calls] == wanted


def test_a_condition_on_each_methods_own_column(saved):
    path = saved("instance,optimum,GA,TS\np,100,100,102\nq,200,201,\n")
    found = counted(path, methods="GA,TS", success_if="value <= 1.01 * optimum", problem="none")
    assert by_method(found) == {"GA": "2/2", "TS": "0/1"}


def test_where_chooses_rows_by_dotted_names_and_long_seeds(saved):
    rows = (
        f'{{"method": "A", "seed": {2**60 + i}, "cfg": {{"t": {i % 2}}}, "solved": {i // 3}}}\n'
        for i in range(4)
    )
    path = saved("".join(rows))
    assert list(counted(path, where="cfg.t == 1").values()) == ["1/2"]
    assert list(counted(path, where=f"seed == {2**60 + 3}").values()) == ["1/1"]
    with pytest.raises(InputError, match="No row"):
        counted(path, where="cfg.t > 1")
