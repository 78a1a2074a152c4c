import subprocess
import sys
from math import inf

import mpmath
import pytest

import tablegen


def f_tail(df1, df2, value):
    with mpmath.workdps(40):
        a, b, value = mpmath.mpf(df1) / 2, mpmath.mpf(df2) / 2, mpmath.mpf(value)
        if df2 == inf:
            return float(mpmath.gammainc(a, a * value, regularized=True))
        if df1 == inf:
            return float(mpmath.gammainc(b, 0, b / value, regularized=True))
        return float(mpmath.betainc(b, a, 0, b / (b + a * value), regularized=True))


@pytest.mark.parametrize("options", [{}, {"df": "1,2,7,500,inf", "alpha": "0.499,1e-12,1e-100"}])
def test_every_t_entry_has_its_tail(options):
    table = tablegen.t_table(**options)
    for df, row in zip(table.df, table.values, strict=True):
        tails = [f_tail(1, df, value**2) / 2 for value in row]
        assert tails == pytest.approx(list(map(float, table.alpha)), rel=1e-11, abs=0)


def test_every_chi2_entry_has_its_tail():
    table = tablegen.chi2_table()
    for df, row in zip(table.df, table.values, strict=True):
        tails = [f_tail(df, inf, value / df) for value in row]
        assert tails == pytest.approx(list(map(float, table.upper_tail)), rel=1e-11)


def test_every_f_entry_has_its_tail():
    for alpha, df1, df2, value in tablegen.f_table().to_frame().itertuples(index=False):
        if df1 == df2 == inf:
            assert value == 1
        else:
            assert f_tail(df1, df2, value) == pytest.approx(alpha, rel=3e-6)


def test_no_standard_t_entry_is_near_enough_to_a_rounding_edge_to_differ_between_machines():
    for row in tablegen.t_table().values:
        for value in row:
            for shape in (".8g", ".3f"):
                assert format(value * (1 - 1e-12), shape) == format(value * (1 + 1e-12), shape)


def test_printed_rows_are_the_textbook_ones():
    assert tablegen.t_table().tables()[0].blocks[0].rows[-1][1:4] == ("1.282", "1.645", "1.960")
    first = tablegen.chi2_table().tables()[0].blocks[0].rows[0]
    assert (first[1], first[7]) == ("0.0000393", "3.841")
    rows = tablegen.f_table(alpha=0.01).tables()[0].blocks[0].rows
    assert [row[2] for row in rows[1:3]] == ["99.00", "30.82"]


def test_commands_write_csv(run):
    assert run("table", "t", "--df", "inf", "--alpha", "2.5%", "--format", "csv").out == (
        "df,alpha_one_sided,alpha_two_sided,critical\ninf,0.025,0.05,1.959964\n"
    )
    assert "2,0.05,5.9914645\n" in run("table", "chi2-quantiles", "--format", "csv").out
    assert "0.05,2,2,19\n" in run("table", "f", "--format", "csv").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("t --df 0", "at least 1"),
        ("t --df 2.5", "whole number"),
        ("t --alpha 0.95", "write 0.05"),
        ("chi2-quantiles --df 1,inf", "Leave it out"),
        ("f --df1 1-2000 --df2 1-2000", "past the limit"),
    ],
)
def test_bad_requests_name_the_cause(run, arguments, cause):
    ran = run("table", *arguments.split())
    assert ran.code == 2 and cause in ran.err


def test_the_t_table_needs_no_heavy_import():
    script = (
        "import sys, tablegen; tablegen.t_table().to_csv();"
        "print({'scipy.stats', 'pandas', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("name", ["t_table", "chi2_table", "f_table"])
def test_standard_tables_fit_the_page(pdflatex, name):
    assert pdflatex(getattr(tablegen, name)().to_latex()).exists()
