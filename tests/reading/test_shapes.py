import pytest

from tablegen import InputError
from tests.reading.reads import counted, offered


@pytest.mark.parametrize(
    "text, choices, offer",
    [
        ("function,NP,DE,PSO\nf,20,25,12\ng,10,28,20\n", {"runs": 30}, "methods=['DE', 'PSO']"),
        ("No.,function,GA,SA\n1,f,25,12\n2,g,28,20\n", {"runs": 30}, "methods=['GA', 'SA']"),
        (
            "instance,z3,cvc\np,sat,timeout\nq,unsat,sat\n",
            {},
            "success_if=\"value in ['sat', 'unsat']\", methods=['z3', 'cvc'], pair_by=\"instance\"",
        ),
        (
            "solver,status\nA,OPTIMAL\nA,TIMEOUT\nB,FEASIBLE\n",
            {},
            "success_if=\"status in ['OPTIMAL', 'FEASIBLE']\"",
        ),
    ],
)
def test_the_likeliest_reading_comes_first(saved, text, choices, offer):
    with pytest.raises(InputError) as stop:
        counted(saved(text), **choices)
    assert offered(stop.value)[0].endswith(f"{offer})")
