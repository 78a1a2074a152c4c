"""The main paths with the runtime, in both browsers. Each start of it takes some seconds."""

import shlex

import pytest

import tablegen
from tests.publish.browsers import ask, chromium_page, done, fill, firefox_page, until

pytestmark = pytest.mark.usefixtures("runtime")

DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 360, "height": 640}
# The text of each file that the page saves.
SAVED = """async () => {
  const texts = {};
  for (const button of document.querySelectorAll("[data-part]")) {
    texts[button.textContent] = await new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(fetch(this.href).then((file) => file.text()));
      };
      button.click();
    });
  }
  return texts;
}"""
FLAGS = {
    "CSV": "--format csv",
    "Markdown": "--format md",
    "LaTeX fragment": "--format tex",
    "LaTeX document": "--format tex --standalone",
}


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def either(request, program, host, tmp_path_factory):
    if request.param == "chromium":
        opened = chromium_page(request.getfixturevalue("chromium"), [host.url])
    else:
        opened = firefox_page(program(request.param), tmp_path_factory.mktemp("profile"))
    with opened as page:
        yield page


@pytest.fixture
def printed(run):
    """What the command that a page shows prints."""

    def printed(shown, flags=""):
        ran = run(*shlex.split(f"{shown['command']} {flags}")[1:])
        assert ran.code == 0, ran.err
        return ran.out

    return printed


def counts(a, n_a, b, n_b):
    return {"a": a, "n_a": n_a, "b": b, "n_b": n_b}


def fits(page, size):
    widths = page.evaluate("() => [document.documentElement.scrollWidth, innerWidth]")
    return widths[0] <= widths[1] <= size["width"]


def test_two_rates_through_a_failed_and_a_slow_load(either, server, printed):
    page = either
    page.set_viewport_size(DESKTOP)
    server.broken.add(".wasm")
    page.goto(f"{server.url}/index.html?a=17&n_a=20&b=10&n_b=20")
    shown = done(page)
    assert "pyodide.asm.wasm did not load" in shown["note"] and "pip install" in shown["install"]
    assert shown["p-value"] == "0.01 < p ≤ 0.05" and "A is significantly" in shown["verdict"]

    server.broken.clear()
    released = server.hold("packages.zip")
    page.click("#offer")
    until(page, "#progress:not([hidden])")
    fill(page, **counts(43, 50, 33, 50))
    shown = until(page, "#progress:not([hidden])")
    assert shown["verdict"] == "Loading…" and "Python" in shown["task"] and "sentence" not in shown
    released.set()
    shown, result = done(page), tablegen.compare(43, 50, 33, 50)
    assert shown["sentence"] == result.sentence and "p = 0.021)" in shown["sentence"]
    assert shown["A − B"] in printed(shown) and shown["key-seen"] == "43/50 against 33/50"

    # This would take minutes. A new query cancels it, and the runtime is not loaded again.
    server.asked.clear()
    fill(page, rule="csm", **counts(30, 60, 29, 59))
    until(page, "#progress:not([hidden])")
    page.set_viewport_size(PHONE)
    fill(page, rule="calibrated", **counts(412, 500, 380, 500))
    shown = until(page, "#answer[aria-busy=false]")
    assert shown["p-value"] == "0.0135" and "A is significantly better" in shown["verdict"]
    assert fits(page, PHONE) and not any("runtime" in path for path in server.asked)

    queries = [
        counts(9, 12, 3, 11) | {"rule": "z", "alpha": "2.5%"},
        counts(8, 12, 2, 11) | {"rule": "optimal"},
        counts(9, 10, 9, 10) | {"rule": "calibrated", "alpha": "0.05", "margin": "0.4"},
        counts(9, 10, 1, 10) | {"margin": "", "up_to": "12"},
    ]
    for shown in ask(page, queries):
        assert shown["verdict"] in (text := printed(shown)) and shown["sentence"] in text
    assert "stopping table" in shown["verdict"]


def test_any_table_equals_the_commands(either, server, printed):
    page = either
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/tables/make.html?kind=fisher&na=20&nb=30&alpha=1%25")
    shown = done(page)
    assert "Fisher's exact test, two-sided" in shown["made"] and fits(page, PHONE)
    assert page.evaluate(SAVED) == {name: printed(shown, flags) for name, flags in FLAGS.items()}
    # The runtime's own integers have 32 bits, and n_a · n_b · (n_a + n_b) has more.
    (shown,) = ask(page, [{"kind": "barnard", "na": "1500", "nb": "1400", "alternative": ""}])
    assert shown.get("files"), shown["answer"]
    (shown,) = ask(page, [{"na": "9-3"}])
    assert "reversed" in shown["caveat"] and "files" not in shown and not shown["made"]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("paired.html?wins_a=8&wins_b=1&pairs=40", "melded"),
        ("plan.html?p_a=0.9&p_b=0.5", "20 each"),
        ("rate.html?k=24&n=900&against=5%25", "the rate is below"),
    ],
)
def test_the_other_questions(page, server, printed, path, words):
    page.goto(f"{server.url}/{path}")
    shown = done(page)
    text = printed(shown).replace("*", "")
    assert words in shown["answer"] and words in text
