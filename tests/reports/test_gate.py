"""A job must not pass for want of a test, or beside a loss that the report prints."""

import pandas as pd
import pytest

import tablegen


def failures(columns, **options):
    return tablegen.report(
        pd.DataFrame(columns), baseline="old", fail_if="worse", **options
    ).failures


@pytest.mark.parametrize(("lacking", "passes"), [(0, True), (1, True), (100, False)])
def test_runs_that_a_method_lacks_count_against_its_margin(lacking, passes):
    new = ["1"] * (250 - lacking) + [""] * lacking
    found = failures({"item": range(250), "old": "1", "new": new}, pair_by="item", margin=0.05)
    assert ["lacks are failures" in line for line in found] == [True] * (not passes)


def test_a_method_with_no_runs_is_bad_input():
    with pytest.raises(ValueError, match="cannot judge new"):
        failures({"task": ["a", "b"], "old": "9/10", "new": "", "other": "9/10"})


@pytest.mark.parametrize("options", [{}, {"problem": "none"}])
def test_a_skipped_problem_is_named(options, caplog):
    assert not failures({"task": ["a", "b"], "old": "9/10", "new": ["9/10", ""]}, **options)
    assert "new has no runs to compare on b" in caplog.text


def test_the_overall_layout_hides_no_loss():
    opposed = {"task": ["a", "b"], "old": ["28/30", "2/30"], "new": ["2/30", "28/30"]}
    assert failures(opposed, layout="overall") == failures(opposed) != []
    (line,) = failures({"task": list("abcdefg"), "old": "6/10", "new": "5/10"}, layout="overall")
    assert line.startswith("Significantly worse on problems like these: new against old")


def test_an_overall_loss_is_not_called_within_the_margin():
    frame = pd.DataFrame({"task": list("abcd"), "old": "45/50", "new": "38/50"})
    text = str(tablegen.report(frame, baseline="old", margin=0.4, layout="pairs"))
    assert "40 points; in an Overall row, a significant difference." in text


def test_a_margin_verdict_does_not_deny_what_its_interval_shows():
    result = tablegen.compare(2, 12, 11, 12, margin=0.1)
    assert result.interval[1] < 0
    assert "not show that A is worse" not in result.verdict
