import json

import pytest

import tablegen

A, B = [5.1, 4.9, 5.6, 5.8], [4.1, 4.5, 4.4, 5.0]
LONG = "id,arm,y\n1,a,5.1\n2,a,4.9\n3,a,5.6\n4,a,5.8\n4,b,5.0\n3,b,4.4\n2,b,4.5\n1,b,4.1\n"
WIDE = "a,b\n5.1,4.1\n4.9,4.5\n5.6,4.4\n5.8,5.0\n"
NAMED = "--value y --group arm"


@pytest.fixture
def means(run, tmp_path):
    def means(content, options="", command=("means",)):
        (tmp_path / "data.csv").write_text(content, encoding="utf-8")
        return run(*command, tmp_path / "data.csv", *options.split())

    return means


@pytest.mark.parametrize(
    ("content", "options", "groups", "test"),
    [
        (LONG, NAMED, (A, B), "welch"),
        (LONG, "--pair-by id", (A, B), "paired"),
        (LONG + "5,a,9\n6,b,NA\n", "--pair-by id", (A, B), "paired"),
        (LONG + "1,c,3\n", NAMED + " --only b --only a", (B, A), "welch"),
        (LONG, NAMED + " --only b", (B,), "one-sample"),
        (WIDE, "", (A, B), "welch"),
        (WIDE.replace(",", ";").replace(".", ","), "--test student", (A, B), "student"),
        (WIDE + "7,\n", "", ([*A, 7], B), "welch"),
        (WIDE + "7,\n", "--test paired", (A, B), "paired"),
        (WIDE.replace("\n", "%\n").replace(",", "%,"), "", (A, B), "welch"),
        ("Title\n" + WIDE + "7,\n8,\n" * 3, "", (A + [7, 8] * 3, B), "welch"),
        ("b\n4,1\n4,5\n4,4\n5\n", "", (B,), "one-sample"),
        (WIDE.replace("a,b", "a,b,Remarks").replace("4.1", "4.1,wet"), "", (A, B), "welch"),
        (LONG + ",Source: us,\n", NAMED, (A, B), "welch"),
        (WIDE, "--value b", (B,), "one-sample"),
    ],
)
def test_each_shape_of_file_gives_the_result_of_its_numbers(means, content, options, groups, test):
    found, wanted = (
        json.loads(means(content, options + " --json").out),
        tablegen.means(*groups, test=test),
    )
    assert found["test"] == test
    assert (found["statistic"], found["pvalue"]) == pytest.approx((wanted.statistic, wanted.pvalue))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (LONG + "1,c,3\n", NAMED, "3 groups (a, b, c)"),
        (LONG + "5,a,oops\n", NAMED, "line 10"),
        (LONG + "5,,3\n", NAMED, "line 10: a value has no arm"),
        (LONG + "1,a,3\n", "--pair-by id", "lines 2 and 10"),
        (LONG, NAMED + " --test paired", "--pair-by"),
        (LONG, NAMED + " --only z", "no group 'z'"),
        (LONG, "--value y --group y", "named twice"),
        (LONG, "", "Cannot tell which columns"),
        ("arm,y\n1,2.5\n1,3.5\n2,1.5\n2,1.1\n", "", "Cannot tell which columns"),
        ("arm,y\na,1\na,2\nb,3\n", "", "b has only one value"),
        (WIDE[4:], "", "Add a header"),
        ("year,y\n2001,1.5\n2003,2.5\n2007,3.1\n", "", "Cannot tell which columns"),
        ("a\tb\n1.500\t900\n950\t1.200\n", "--value a", "could be a decimal or 1500"),
        (WIDE, "--json --format csv", "--json"),
    ],
)
def test_bad_files_name_the_cause(means, content, options, cause):
    ran = means(content, options)
    assert (ran.code, ran.out) == (2, "") and cause in ran.err


def test_json_is_strict_and_holds_best(means):
    out = means(WIDE, "--alternative greater --rope 9 --json").out
    found = json.loads(out, parse_constant=pytest.fail)
    assert found["interval"][1] is None and found["best"]["verdict"] == "equivalent"


def test_labels_stay_text_in_every_format(means, pdflatex):
    content = WIDE.replace("a,b", "=a_1&$,<b>|50%")
    assert "data,n,'=a_1&$,4," in means(content, "--bayes --format csv").out
    assert "&lt;b&gt;" in means(content, "--bayes --format html").out
    assert pdflatex(means(content, "--rope 1 --alternative less --format tex").out).exists()


@pytest.mark.parametrize(("options", "panels"), [("--rope 0.1", 8), ("--paired", 4)])
def test_plot(means, tmp_path, options, panels):
    path = tmp_path / "best.svg"
    means(WIDE.replace("a,b", "$a^$,b"), f"{options} -o {path}", ("plot", "best"))
    assert path.read_text(encoding="utf-8").count('id="axes_') == panels
