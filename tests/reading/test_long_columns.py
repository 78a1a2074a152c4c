"""Long columns of text are told apart by shortcuts, which must agree with the plain way."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tablegen.reading.sheet import _encoded

ROWS = 30_000
COLUMNS = {
    "in blocks that recur": np.repeat(["b", "", "é", "aa"], 500).tolist() * 15,
    "constant": ["x"] * ROWS,
    "in blocks only at first": ["x"] * 25_000 + ["y", "z"] * 2_500,
    "one letter": ["1", "0", "-"] * 10_000,
    "one byte on average": ["", "10", "1"] * 10_000,
    "with an empty cell": ["1", "0"] * 15_000 + [None],
    "seeds": list(map(str, range(ROWS, 0, -1))),
}


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
@pytest.mark.parametrize("cuts", [[1, None], [1, 700, 700, 21_001, None]])
@pytest.mark.parametrize("name", COLUMNS)
def test_codes_are_in_order_of_first_appearance(name, cuts, kind):
    cells = pa.array(COLUMNS[name], kind)
    column = pa.chunked_array([cells[cuts[i] : cuts[i + 1]] for i in range(len(cuts) - 1)])
    texts = column.to_pylist()
    codes, values = _encoded(column)
    assert codes.tolist() == pd.factorize(np.array(texts), use_na_sentinel=False)[0].tolist()
    assert values.cast(kind).take(codes).to_pylist() == texts
