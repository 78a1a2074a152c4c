"""The site's stored answers, its forms and its tables, in Chromium."""

import random
import re
import shlex
import subprocess
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import tablegen
from tablegen.basics.digits import from_log
from tablegen.basics.inputs import parse_rate
from tablegen.one_rate.methods import METHODS
from tablegen.publish.site.words import MAX_S_LABEL, value_label
from tablegen.tables.text import plain
from tablegen.two_rates.results.wording import size_text
from tablegen.two_rates.rules import RULES
from tests.publish import browsers
from tests.publish.browsers import REACH, VALUES, chromium_page, done, until

FIELDS = ("a", "n_a", "b", "n_b", "rule", "alternative", "alpha")
LEVELS = ("0.1", "0.05", "0.01", "0.001")
WIDE = "tables/calibrated-equal-two-sided.html"
PAGES = (
    *("index.html", "paired.html", "rate.html", "plan.html"),
    *("tables/index.html", "tables/make.html", WIDE),
)


def ask(page, queries):
    return browsers.ask(page, [dict(zip(FIELDS, query, strict=False)) for query in queries])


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
    rule, value, said = RULES[name], result.value_text, result.short_sentence
    assert f"{shown['verdict']}\n{shown.get('caveat', '')}".strip() == result.verdict, query
    if max(n_a, n_b) <= VALUES:
        assert shown["sentence"] == said, query
        if name != "taillard":
            assert shown[MAX_S_LABEL] == from_log(result.log_max_s, 3), query
        if value:
            assert shown[value_label(rule)] == value.split(" = ")[1], query
    else:
        assert shown["sentence"] == said.replace(f", {value})", ")"), query
        assert MAX_S_LABEL not in shown and (not value or "from disk" in shown["note"])
        if rule.has_pvalue:
            bracket = re.fullmatch(r"(?:(.+) < )?p ≤ (.+)|p > (.+)", shown["p-value"])
            low, high, above = bracket.groups()
            assert float(low or above or 0) < result.pvalue * (1 + 1e-9), query
            assert result.pvalue <= float(high or 1) * (1 + 1e-9), query
    if rule.holds_level:
        assert "True size" not in shown
    else:
        sizes, table_side = ((n_b, n_a), "greater") if side == "less" else ((n_a, n_b), side)
        regions = tablegen.critical_values(name, *sizes, alpha, table_side).regions()
        assert shown["True size"] == size_text(regions, *sizes), query
        assert "significan" not in (shown["answer"] + shown["region"] + shown["sentence"]).lower()


def test_seeded_queries_agree_with_compare(visit):
    page, queries = visit(), list(seeded_queries(220))
    page.set_viewport_size({"width": 320, "height": 100})  # less to paint between queries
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


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_click_on_the_picture_looks_that_outcome_up_and_back_undoes_it(visit):
    point = middle(visit(a=3, n_a=20, b=6, n_b=7).locator("circle"))
    page = visit(a=0, n_a=20, b=0, n_b=7)
    page.mouse.click(*point)
    expect(page.locator("#key-seen")).to_have_text("3/20 against 6/7")
    page.go_back()
    expect(page.locator("#key-seen")).to_have_text("0/20 against 0/7")


def test_a_tap_on_the_picture_asks_first(chromium, site):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    with chromium_page(chromium, [site.as_uri()], **phone) as page:
        page.goto(f"{site.as_uri()}/index.html")
        done(page)
        page.touchscreen.tap(*middle(page.locator("svg")))
        expect(page.locator("#tapped")).to_contain_text("4/10 against 4/10: Not significant")
        assert page.input_value("#a") == "9"
        page.tap("#go")
        expect(page.locator("#a")).to_have_value("4")
        expect(page.locator("#a")).to_be_in_viewport()
        page.go_back()
        expect(page.locator("#key-seen")).to_have_text("9/10 against 4/10")


def test_the_keyboard_alone_makes_a_link_that_gives_the_same_answer(visit):
    page = visit()
    for _ in page.locator("header a").all():
        page.keyboard.press("Tab")
    for keys in ("2", "12", "9", "11", "Bosch", "A <", "0.01"):
        page.keyboard.press("Tab")
        page.keyboard.type(keys)
    query = ("2", "12", "9", "11", "boschloo", "less", "0.01")
    check((2, 12, 9, 11, *query[4:]), shown := done(page))
    assert dict(parse_qsl(urlsplit(page.url).query)) == dict(zip(FIELDS, query, strict=True))
    assert shown["link"] == page.url
    page.reload()
    assert done(page) == shown


def test_typing_replaces_the_example_and_a_whole_rate_fills_both_fields(visit):
    page = visit()
    page.click("#a")
    page.keyboard.type("9")
    assert page.input_value("#a") == "9"
    page.click("#b")
    page.keyboard.type("3/12")
    page.keyboard.press("Tab")
    assert done(page)["key-seen"] == "9/10 against 3/12" and page.input_value("#b") == "3"


def test_percentages_are_read_as_the_command_reads_them(visit):
    draw = random.Random(3)
    typed = [("90%", 10), ("33%", 1000), ("33%", 150), ("101%", 5), ("0%", 7), ("100%", 333)]
    for _ in range(60):
        n, places = draw.randint(1, 400), draw.randint(0, 2)
        share = draw.choice([draw.random(), draw.randint(0, n) / n])
        typed.append((f"{100 * share:.{places}f}%", n))
    for (text, n), shown in zip(typed, ask(visit(), typed), strict=True):
        try:
            k, _ = parse_rate(f"{text}/{n}")
        except tablegen.InputError:
            assert shown["a-fault"] and "command" not in shown
        else:
            assert shown["command"] == f"tablegen compare {k}/{n} 4/10"


@pytest.mark.parametrize("alpha", ["1e-3", "0.1%", ".0010"])
def test_a_level_may_be_written_in_any_way(visit, alpha):
    assert "at the 0.1% level" in visit(alpha=alpha).inner_text("#verdict")


def test_copy_says_what_it_did_without_a_clipboard(visit):
    page = visit()
    page.evaluate("navigator.clipboard.writeText = null; document.execCommand = () => false")
    page.click("[data-copy=sentence]")
    expect(page.locator("[data-copy=sentence]")).to_contain_text("Selected")
    assert page.evaluate("String(getSelection())") == page.inner_text("#sentence")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"n_a": 23}, "9/23 4/10"),
        ({"n_b": 16, "rule": "optimal", "alternative": "less"}, "--rule optimal --alternative"),
        ({"alpha": "2.5%"}, "--alpha 2.5%"),
    ],
)
def test_past_the_stored_answers_a_page_from_disk_gives_a_command_that_runs(
    visit, run, change, words
):
    page = visit(**{"a": 9, "n_a": 10, "b": 4, "n_b": 10} | change)
    expect(page.locator("#verdict")).to_have_text("This page cannot compute that.")
    expect(page.locator("#install code")).to_be_visible()
    expect(page.locator("#region")).to_be_hidden()
    command = page.inner_text("#command")
    assert words in command and run(*shlex.split(command)[1:]).code == 0


def test_impossible_input_gets_a_message_beside_its_field_and_no_verdict(visit):
    cases = [
        ("a", "more successes than runs", (11, 10, 4, 10)),
        ("b", "negative", (9, 10, -4, 10)),
        ("a", "Type a count", (7.9, 10, 4, 10)),
        ("n_a", "Type a count", (9, "1.000", 4, 10)),
        ("b", "number of successes", (9, 10, "", 10)),
        ("n_b", "at least one run", (9, 10, 0, 0)),
        ("n_a", "limit is 30 runs", (9, 31, 4, 10, "optimal")),
        ("alternative", "two-sided only", (9, 10, 4, 10, "chi2", "less")),
    ]
    page = visit()
    for field, words, query in cases:
        (shown,) = ask(page, [query])
        assert [key for key in shown if key.endswith("-fault")] == [f"{field}-fault"]
        assert words in shown[f"{field}-fault"] and shown["verdict"] == "No answer yet."
        assert not {"p-value", "region", "sentence", "command"} & set(shown)
        expect(page.locator(f"#{field}")).to_have_attribute("aria-invalid", "true")


def test_half_an_address_is_not_filled_with_the_example(visit):
    expect(visit(a=3, n_a=5).locator("#verdict")).to_have_text("No answer yet.")


@pytest.mark.parametrize("text", ['"><b id=marked>$(date)</b>', "constructor"])
def test_the_address_stays_text(visit, text):
    for path, fields in (
        ("index.html", (*FIELDS, "margin")),
        ("rate.html", ("k", "level")),
        ("paired.html", ("wins_a", "pairs")),
        ("plan.html", ("p_a",)),
        ("tables/make.html", ("kind", "na", "layout")),
    ):
        for field in fields:
            page = visit(path, **{field: text})
            assert page.input_value(f"#{field}") == text and page.inner_text(f"#{field}-fault")
            assert not page.locator("#marked").count() and not page.text_content("#command")


def test_a_first_answer_is_small_and_starts_no_worker(page, server, site):
    page.goto(f"{server.url}/index.html")
    assert done(page)["p-value"] == "0.0228" and not page.workers
    paths = [site.parent / unquote(urlsplit(path).path[1:]) for path in server.asked]
    assert sum(path.stat().st_size for path in paths if path.exists()) < 200_000


def test_a_piece_that_fails_to_load_is_reported_and_tried_again(page, server):
    server.broken.add("regions")
    page.goto(f"{server.url}/index.html")
    assert "did not load" in done(page)["caveat"]
    server.broken.clear()
    page.click("#offer")
    expect(page.locator("#verdict")).to_contain_text("A is significantly better")


def test_a_slow_answer_leaves_nothing_stale_and_never_replaces_a_later_one(page, server):
    released = server.hold("regions-fisher")
    page.goto(f"{server.url}/index.html")
    done(page)
    page.select_option("#rule", "fisher")
    shown = until(page, "[aria-busy=true]")
    assert shown["verdict"] == "Loading…" and not {"sentence", "p-value", "link"} & set(shown)
    page.select_option("#rule", "barnard")
    shown = done(page)
    released.set()
    page.evaluate("load('regions-fisher-two-sided', 10).then(() => new Promise(setTimeout))")
    assert done(page) == shown and "Barnard" in shown["sentence"]


def test_one_rate_agrees_with_rate(visit):
    page, draw = visit("rate.html"), random.Random(1)
    cases = [(draw.randint(0, n), n) for n in draw.choices(range(1, 43), k=12)]
    for k, n in [*cases, (1, 42)]:
        level = "0.99" if k == 1 else draw.choice(["1sigma", "0.9", "0.95"])
        (shown,) = browsers.ask(page, [{"k": k, "n": n, "level": level}])
        (table,) = tablegen.rate(k, n, level=level).tables()
        rows = [[plain(cell) for cell in row] for row in table.blocks[0].rows]
        seen = plain(table.title).removeprefix("The rate ")
        assert shown["verdict"] == f"{seen}, with limits from {rows[0][1]} to {rows[0][2]}."
        for method, row in zip(METHODS, rows, strict=True):
            assert page.locator(f"[data-method={method}] td").all_inner_texts() == row[1:]


def test_downloads_work_from_disk(visit, site):
    page = visit("tables/t.html")
    for name, text in {
        "CSV": (site / "tables/t.csv").read_text("utf-8"),
        "Markdown": (site / "tables/t.md").read_text("utf-8"),
        "LaTeX fragment": (site / "tables/t.tex").read_text("utf-8"),
        "LaTeX document": tablegen.t_table().to_latex(standalone=True),
    }.items():
        with page.expect_download() as saved:
            page.get_by_text(name, exact=True).click()
        assert saved.value.path().read_text("utf-8") == text


def test_every_link_resolves_and_every_download_is_linked(page, site, server):
    served, links = server.url, set()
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
    # Links within a sentence are exempt, and a tick is touched by its label.
    small = """(targets) => targets.filter((x) => x.checkVisibility() && !x.matches("p > a"))
      .map((x) => [x.outerHTML, (x.closest("label") ?? x).getBoundingClientRect()])
      .filter(([, box]) => Math.min(box.width, box.height) < 43).map(([html]) => html)"""
    assert page.locator("a, button, input, select, summary").evaluate_all(small) == []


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


def test_columns_of_one_digit_are_about_as_wide_as_those_of_two(visit):
    row = visit("tables/calibrated-two-sided-0.05.html").locator("tbody tr").last
    widths = [cell.bounding_box()["width"] for cell in row.locator("td").all()]
    assert len(widths) == 15 and min(widths) > 0.9 * max(widths)


def test_a_table_that_scrolls_on_a_phone_keeps_its_names_in_view(page, visit):
    page.set_viewport_size({"width": 320, "height": 600})
    block = visit(WIDE).locator(".block").last
    block.scroll_into_view_if_needed()
    assert "sideways" in block.evaluate("(x) => getComputedStyle(x, '::before').content")
    assert min(block.evaluate("(x) => (x.scrollTo(200, 200), [x.scrollLeft, x.scrollTop])")) > 50
    corner = block.bounding_box()
    assert block.locator("tbody th").last.bounding_box()["x"] >= corner["x"]
    assert block.locator("thead").bounding_box()["y"] >= corner["y"] - 1


@pytest.mark.parametrize("path", [WIDE, "tables/taillard-two-sided-0.05.html"])
def test_every_printed_page_names_its_table(visit, program, path):
    pdf = visit(path).pdf(prefer_css_page_size=True)
    text = subprocess.run([program("pdftotext"), "-", "-"], input=pdf, capture_output=True).stdout
    pages = text.decode().split("\f")[:-1]
    assert len(pages) > 1 and all("two-sided" in page for page in pages)
