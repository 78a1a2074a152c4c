import json

import pytest

import tablegen


def test_rate_as_json_is_the_python_result(run):
    got = json.loads(run("rate", "9/10", "--json").out)
    assert got == tablegen.rate(9, 10).to_dict()
    assert (got["method"], got["lower"]) == ("clopper-pearson", tablegen.efficiency(9, 10).lower)


@pytest.mark.parametrize(("observed", "warned"), [("0/10", 1), ("10/10", 1), ("9/10", 0)])
def test_rate_explains_a_binomial_error_of_zero(run, observed, warned):
    out = run("rate", observed).out
    assert out.count("half the time") == warned and "Poisson error" in out


def test_rate_keeps_its_digits_at_both_ends(run):
    assert "6.18e-10" in run("rate", "3/1e9").out
    assert "0.99999999939" in run("rate", "999999997/1e9").out
    assert ",0.99999999939\n" in run("rate", "999999997/1e9", "--format", "csv").out


def test_table_as_csv(run):
    assert run("table", "efficiency", "--n", 1, "--format", "csv").out == (
        "method,level,n,k,estimate,lower,upper\n"
        "clopper-pearson,0.95,1,0,0,0,0.975\n"
        "clopper-pearson,0.95,1,1,1,0.025,1\n"
    )


def test_table_names_its_method_level_and_prior(run):
    options = ["--n", "3", "--method", "shortest", "--level", "1sigma", "--prior", "jeffreys"]
    assert "68.27% (1 sigma), Jeffreys prior" in run("table", "efficiency", *options).out


@pytest.mark.parametrize(
    "figure",
    [
        "posterior 0/10 3/1e9 --prior jeffreys",
        "efficiency 2/40 0/0 50%/30 --edges -1,0,2,5 --xlabel $x",
        "efficiency 3.5/12 10/15 --sumw2 2.1/9.6,20/25",
        "belt --n 5 --method wald,blaker",
        "coverage --n 5 --method wald,central,wilson",
        "toy --experiments 1e3 --p 0,50%",
    ],
)
def test_figures_are_written(run, tmp_path, figure):
    assert run("plot", *figure.split(), "-o", tmp_path / "figure.svg").code == 0
    assert "<svg" in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("rate 11/10", "successes first"),
        ("rate 1/1e16", "limit"),
        ("rate 9/10 --level 95", "write 0.95"),
        ("table efficiency --prior jeffreys", "uses no prior"),
        ("plot toy --p 2 -o toy.png", "between 0 and 1"),
        ("plot efficiency 1/2 --edges 0,a -o a.png", "2 rising numbers in --edges"),
        ("plot belt -o belt.gif", ".png"),
    ],
)
def test_bad_input_exits_2(run, command, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*command.split())
    assert done.code == 2 and words in done.err and not list(tmp_path.iterdir())
