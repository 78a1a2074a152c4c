"""The site in a real browser, from files and from a server on the loopback address."""

import random
import re
import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import tablegen
from tablegen.basics.digits import from_log
from tablegen.one_rate.methods import METHODS
from tablegen.publish.site import two_rates, write_site
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.rules import RULES

VALUES = 12
# A small site, but two-sided `fisher` has no hole before 42 runs.
REACH = dict.fromkeys(RULES, 22) | {"fisher": 42, "optimal": 9}
FIELDS = ("a", "n_a", "b", "n_b", "rule", "alternative", "alpha")
LEVELS = ("0.1", "0.05", "0.01", "0.001")
PAGES = ("index.html", "rate.html", "tables/index.html", "tables/calibrated-equal-two-sided.html")

# Fills the form for each query, and gives the text of every visible element that has an id.
ASK = """async (queries) => {
  const answers = [];
  for (const query of queries) {
    for (const [id, value] of Object.entries(query)) document.getElementById(id).value = value;
    document.querySelector("form").dispatchEvent(new Event("input"));
    while (document.querySelector("[aria-busy=true]")) await new Promise((go) => setTimeout(go));
    const shown = [...document.querySelectorAll("[id]")].filter((each) => each.checkVisibility());
    answers.push(Object.fromEntries(shown.map((each) => [each.id, each.textContent])));
  }
  return answers;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    (folder / "booklet.pdf").write_bytes(b"%PDF")
    with patch.dict(two_rates._REACH, REACH):
        return write_site(folder / "my site", 42, VALUES, folder / "booklet.pdf").parent


@pytest.fixture(scope="module")
def served(site):
    """The site's address, below the root as on GitHub Pages."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/my%20site"
        server.shutdown()


@pytest.fixture
def page(browser, site, served):
    """A page that fails its test if its script throws, or if it asks for anything outside."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda x: x.url.startswith((served, site.as_uri())) or faults.append(x.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def visit(page, site):
    def visit(path="index.html", **query):
        page.goto(f"{site.as_uri()}/{path}?{urlencode(query)}")
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        return page

    return visit


def ask(page, queries):
    return page.evaluate(ASK, [dict(zip(FIELDS, query, strict=False)) for query in queries])


def seeded_queries(count):
    """Every rule in turn, most often at the edge of its region."""
    draw = random.Random(7)
    for i in range(count):
        rule = list(RULES.values())[i % len(RULES)]
        most = min(draw.choice([VALUES, 42]), REACH[rule.name])
        n_a = draw.randint(1, most)
        n_b = n_a if draw.random() < 0.3 else draw.randint(1, most)
        setting = rule.name, draw.choice(rule.alternatives), draw.choice(LEVELS)
        a = draw.randint(0, n_a)
        found = [tablegen.compare(a, n_a, b, n_b, *setting).significant for b in range(n_b + 1)]
        edge = [b + step for b in range(n_b) if found[b] != found[b + 1] for step in (0, 1)]
        yield a, n_a, draw.choice(edge or range(n_b + 1)), n_b, *setting


def check(query, shown):
    result = tablegen.compare(*query)
    _, n_a, _, n_b, name, side, alpha = query
    rule, value = RULES[name], result.to_dict()["value_text"]
    assert f"{shown['verdict']}\n{shown.get('caveat', '')}".strip() == result.verdict, query
    if max(n_a, n_b) <= VALUES:
        assert shown["sentence"] == result.sentence, query
        assert shown["max-s"] == re.search(r"^max S +(.+?),", str(result), re.M)[1], query
        if value and name != "taillard":
            assert shown["value"] == value.split(" = ")[1], query
    else:
        assert shown["sentence"] == result.sentence.replace(f", {value})", ")"), query
        assert "max-s" not in shown and f"up to {VALUES} runs" in shown["note"]
        if rule.has_pvalue:
            low, high, above = re.fullmatch(
                r"(?:(.+) < )?p ≤ (.+)|p > (.+)", shown["value"]
            ).groups()
            assert float(low or above or 0) < result.pvalue * (1 + 1e-9), query
            assert result.pvalue <= float(high or 1) * (1 + 1e-9), query
    if rule.holds_level:
        assert "size" not in shown
    else:
        sizes, table_side = ((n_b, n_a), "greater") if side == "less" else ((n_a, n_b), side)
        regions = tablegen.critical_values(name, *sizes, alpha, table_side).regions()
        assert shown["size"] == size_text(regions, *sizes), query
        assert "significan" not in (shown["answer"] + shown["region"] + shown["sentence"]).lower()


@pytest.mark.parametrize("half", [0, 1], ids=["file", "server"])
def test_seeded_queries_agree_with_compare(page, site, served, half):
    page.set_viewport_size({"width": 320, "height": 100})  # less to paint between queries
    page.goto(f"{(site.as_uri(), served)[half]}/index.html")
    queries = list(seeded_queries(330))[half::2]
    for query, shown in zip(queries, ask(page, queries), strict=True):
        check(query, shown)


def test_values_beside_the_level_get_the_digits_that_tell_the_side(visit):
    queries = [(3, 3, 0, 3, "fisher", "greater", "0.05")]  # exactly 1/20
    for name, column in (("calibrated", "pvalue"), ("z", "pvalue"), ("taillard", "max_s")):
        frame = tablegen.values(name, range(1, VALUES + 1), range(1, VALUES + 1)).to_frame()
        for alpha in LEVELS:
            near = frame[frame[column].map(lambda x: from_log(np.log(x), 3)) == alpha]
            cells = near[["a", "n_a", "b", "n_b"]].to_numpy().tolist()
            queries += [(*cell, name, "greater", alpha) for cell in cells]
    assert len(queries) > 5
    for query, shown in zip(queries, ask(visit(), queries), strict=True):
        check(query, shown)


def drawn(page, n_a, n_b):
    """Who wins at the middle of each cell of the picture."""
    winners = """([nA, nB]) => [...Array(nA + 1).keys()].map((a) => [...Array(nB + 1).keys()].map(
      (b) => ["A", "B", "none"].filter((won) => document.querySelector(`.area-${won}`)
        .isPointInFill(new DOMPoint(PLOT.left + PLOT.side * (a + 0.5) / (nA + 1),
                                    PLOT.bottom - PLOT.side * (b + 0.5) / (nB + 1)))).join()))"""
    return np.array(page.evaluate(winners, [n_a, n_b]))


def test_the_picture_is_the_region_even_with_holes_or_without_symmetry(visit):
    holes = [("fisher", 15, 42, "0.05"), ("fisher", 42, 15, "0.05")]
    assert tablegen.critical_values(*holes[0], "two-sided").regions().also_b(15, 42)
    for rule, n_a, n_b, alpha in [*holes, ("optimal", 7, 7, "0.05"), ("csm", 14, 5, "0.01")]:
        page = visit(a=0, n_a=n_a, b=0, n_b=n_b, rule=rule, alpha=alpha)
        region = tablegen.critical_values(rule, n_a, n_b, alpha, "two-sided").rejected(n_a, n_b)
        a, b = np.indices(region.shape)
        expected = np.where(region, np.where(a * n_b > b * n_a, "A", "B"), "none")
        assert (drawn(page, n_a, n_b) == expected).all()


def test_a_click_on_the_marked_point_gives_the_counts_that_it_marks(visit):
    box = visit(a=3, n_a=20, b=6, n_b=7).locator("circle").bounding_box()
    page = visit(a=0, n_a=20, b=0, n_b=7)
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("#key-seen")).to_have_text("3/20 against 6/7")


def test_the_keyboard_alone_makes_a_link_that_gives_the_same_answer(visit):
    page = visit()
    expect(page.locator("#value")).to_have_text("0.0228")
    for _ in page.locator("header a").all():
        page.keyboard.press("Tab")
    for keys in ("2", "12", "9", "11", "Bosch", "A <", "1%"):
        page.keyboard.press("Tab")
        page.keyboard.type(keys)
    query = ("2", "12", "9", "11", "boschloo", "less", "0.01")
    expect(page.locator("#sentence")).to_have_text(tablegen.compare(*query).sentence)
    assert dict(parse_qsl(urlsplit(page.url).query)) == dict(zip(FIELDS, query, strict=True))
    expect(page.locator("#link")).to_have_text(page.url)
    page.reload()
    expect(page.locator("#sentence")).to_have_text(tablegen.compare(*query).sentence)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"n_a": 23}, "9/23 4/10"),
        ({"n_b": 16, "rule": "optimal", "alternative": "less"}, "--rule optimal --alternative"),
        ({"alpha": "2.5%"}, "--alpha 0.025"),
    ],
)
def test_beyond_the_range_it_gives_a_command_that_runs(visit, run, change, words):
    page = visit(**{"a": 9, "n_a": 10, "b": 4, "n_b": 10} | change)
    expect(page.locator("#verdict")).to_have_text("Beyond these tables.")
    expect(page.locator("#region")).to_be_hidden()
    command = page.inner_text("#command")
    assert words in command and run(*shlex.split(command)[1:]).code == 0


def test_impossible_input_gets_a_message_beside_its_field_and_no_verdict(visit):
    cases = [
        ("a", "more successes than runs", (11, 10, 4, 10)),
        ("b", "negative", (9, 10, -4, 10)),
        ("a", "whole number", (7.9, 10, 4, 10)),
        ("n_a", "whole number", (9, "1.000", 4, 10)),
        ("n_b", "at least one run", (9, 10, 0, 0)),
        ("n_a", "at most 30 runs", (9, 31, 4, 10, "optimal")),
        ("alternative", "two-sided only", (9, 10, 4, 10, "chi2", "less")),
    ]
    page = visit()
    for field, words, query in cases:
        (shown,) = ask(page, [query])
        assert [key for key in shown if key.endswith("-fault")] == [f"{field}-fault"]
        assert words in shown[f"{field}-fault"] and shown["verdict"] == "No verdict yet."
        assert not {"value", "region", "sentence", "command"} & set(shown)
        expect(page.locator(f"#{field}")).to_have_attribute("aria-invalid", "true")


def test_half_an_address_is_not_filled_with_the_example(visit):
    expect(visit(a=3, n_a=5).locator("#verdict")).to_have_text("No verdict yet.")


@pytest.mark.parametrize("text", ['"><b id=marked>$(date)</b>', "constructor"])
def test_the_address_stays_text(visit, text):
    for path, fields in (("index.html", FIELDS), ("rate.html", ("k", "n", "level"))):
        for field in fields:
            page = visit(path, **{field: text})
            assert page.input_value(f"#{field}") == text and page.inner_text(f"#{field}-fault")
            assert not page.locator("#marked").count() and not page.text_content("#command")


def test_a_piece_that_fails_to_load_is_reported_and_tried_again(page, served):
    page.route("**/regions/**", lambda route: route.abort(), times=1)
    page.goto(f"{served}/index.html")
    expect(page.locator("#caveat")).to_contain_text("did not load")
    page.fill("#b", "3")
    expect(page.locator("#verdict")).to_contain_text("A is significantly better")


def test_a_slow_answer_never_replaces_a_later_one(page, served):
    held = []
    page.route("**/regions/*/7.js*", lambda route: held.append(route))
    page.goto(f"{served}/index.html")
    page.fill("#n_b", "7")
    page.fill("#n_b", "8")
    expect(page.locator("#key-seen")).to_have_text("9/10 against 4/8")
    held[0].continue_()
    page.evaluate("load('regions/calibrated-two-sided/7').then(() => new Promise(setTimeout))")
    assert page.inner_text("#key-seen") == "9/10 against 4/8"


def test_one_rate_agrees_with_rate(visit):
    page, draw = visit("rate.html"), random.Random(1)
    for n in draw.choices(range(1, 43), k=20):
        k, level = draw.randint(0, n), draw.choice(["1sigma", "0.9", "0.95", "0.99"])
        (shown,) = page.evaluate(ASK, [{"k": k, "n": n, "level": level}])
        rows = tablegen.rate(k, n, level=level).tables()[0].blocks[0].rows
        assert f"from {rows[0][1]} to {rows[0][2]}." in shown["verdict"]
        for method, row in zip(METHODS, rows, strict=True):
            assert page.locator(f"[data-method={method}] td").all_inner_texts() == list(row[1:])
    (shown,) = page.evaluate(ASK, [{"k": 3, "n": 500, "level": "0.9"}])
    assert shown["command"] == "tablegen rate 3/500 --level 0.9" and "intervals" not in shown


def test_every_link_resolves_and_every_download_is_linked(page, site, served):
    links = set()
    for path in site.rglob("*.html"):
        page.goto(f"{served}/{path.relative_to(site).as_posix()}")
        links.update(page.evaluate("[...document.querySelectorAll('[href]')].map((x) => x.href)"))
    assert all(link.startswith(served) for link in links)
    assert [link for link in links if not page.request.head(link).ok] == []
    linked = {urlsplit(link).path.rpartition("/")[2] for link in links}
    assert {"booklet.pdf", "datapackage.json"} <= {x.name for x in site.glob("tables/*")} <= linked


@pytest.mark.parametrize("path", PAGES)
def test_it_fits_a_phone_and_follows_dark_mode(page, visit, path):
    page.set_viewport_size({"width": 320, "height": 600})
    colours = "(({color, backgroundColor}) => [color, backgroundColor])(getComputedStyle(body))"
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert visit(path).evaluate("document.documentElement.scrollWidth") <= 320
        ink, paper = (
            sum(map(int, re.findall(r"\d+", colour)))
            for colour in page.locator("body").evaluate(f"(body) => {colours}")
        )
        assert (ink - paper if scheme == "dark" else paper - ink) > 500


def test_the_planning_table_keeps_its_columns_apart(visit):
    cell = visit("tables/runs.html").locator("td", has_text="(81) 84").first
    gap = """(cell) => {
      const [before, own] = [cell.previousSibling, cell].map((each) => {
        const text = new Range();
        text.selectNodeContents(each);
        return text.getBoundingClientRect();
      });
      return (own.left - before.right) / parseFloat(getComputedStyle(cell).fontSize);
    }"""
    assert cell.evaluate(gap) > 1


def test_a_table_that_scrolls_on_a_phone_keeps_its_names_in_view(page, visit):
    page.set_viewport_size({"width": 320, "height": 600})
    block = visit("tables/taillard-two-sided-0.05.html").locator(".block").last
    assert block.evaluate("(block) => (block.scrollLeft = 200, block.scrollLeft)") > 50
    for name in ("caption", "tbody th"):
        assert block.locator(name).first.bounding_box()["x"] >= 0
