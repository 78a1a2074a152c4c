"""Driving the site's pages. Debian's Firefox is driven by Marionette, since Playwright cannot."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tablegen.two_rates.rules import RULES

VALUES = 12
# A small site, but two-sided `fisher` has no hole before 42 runs.
REACH = dict.fromkeys(RULES, 22) | {"fisher": 42, "optimal": 9}
MOST_SECONDS = 120

_FILL = """(query) => {
  for (const [id, value] of Object.entries(query)) {
    document.getElementById(id)[typeof value === "boolean" ? "checked" : "value"] = value;
  }
  document.querySelector("form").dispatchEvent(new Event("input"));
}"""
_UNTIL = f"""async (selector) => {{
  for (const end = Date.now() + {MOST_SECONDS}e3; !document.querySelector(selector);) {{
    if (Date.now() > end) throw new Error(`No ${{selector}} in ${{document.body.innerText}}`);
    await new Promise((go) => setTimeout(go));
  }}
}}"""
# The text of each visible element that has an id, and each fact by its label.
_SHOWN = """() => Object.fromEntries([
  ...[...document.querySelectorAll("[id]")].filter((each) => each.checkVisibility())
    .map((each) => [each.id, each.textContent]),
  ...[...document.querySelectorAll("dt")].map((x) => [x.textContent, x.nextSibling.textContent]),
])"""
_DONE = "body[data-state=done]"


def fill(page, **query):
    page.evaluate(_FILL, query)


def until(page, selector):
    """What is shown once an element is there."""
    return page.evaluate(f"async (x) => (await ({_UNTIL})(x), ({_SHOWN})())", selector)


def done(page):
    return until(page, _DONE)


def ask(page, queries):
    """What is shown in the end for each query."""
    return page.evaluate(
        f"""async (queries) => {{
          const answers = [];
          for (const query of queries) {{
            ({_FILL})(query);
            await ({_UNTIL})("{_DONE}");
            answers.push(({_SHOWN})());
          }}
          return answers;
        }}""",
        queries,
    )


@contextmanager
def chromium_page(browser, homes, **options):
    """A page that fails its test if its script throws, or if it asks for anything outside."""
    page, faults = browser.new_page(**options), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda x: x.url.startswith((*homes, "blob:")) or faults.append(x.url))
    yield page
    page.close()
    assert not faults


class FirefoxPage:
    """The little of Playwright's page that the tests of both browsers use."""

    def __init__(self, driver):
        self.driver = driver

    def goto(self, url):
        self.driver.navigate(url)

    def evaluate(self, function, argument=None):
        script = f"return ({function})(JSON.parse(arguments[0]))"
        return self.driver.execute_script(script, [json.dumps(argument)], sandbox=None)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def set_viewport_size(self, size):
        # A window has a least width, but the frame inside it has none.
        with self.driver.using_context("chrome"):
            script = "gBrowser.selectedBrowser.style.maxWidth = `${arguments[0]}px`"
            self.driver.execute_script(script, [size["width"]])


@contextmanager
def firefox_page(program, profile):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});')
    flags = ["--headless", "--marionette", "--remote-allow-system-access", "--no-remote"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *flags, "--profile", profile], **quiet) as process:
        try:
            driver = Marionette("127.0.0.1", port)
            driver.start_session(timeout=MOST_SECONDS)
            driver.timeout.script = 2 * MOST_SECONDS
            yield FirefoxPage(driver)
            driver.delete_session()
        finally:
            process.terminate()
