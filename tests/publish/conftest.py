"""A small site, a server for it on the loopback address, and browsers."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import urlencode

import pytest

from tablegen.publish.site import two_rates, write_site
from tests.publish.browsers import REACH, VALUES, chromium_page, done


class Handler(SimpleHTTPRequestHandler):
    """Logs each path, fails those that hold a word in `broken`, and holds back those in `held`."""

    def do_GET(self):
        self.server.asked.append(self.path)
        for word, released in list(self.server.held.items()):
            if word in self.path:
                released.wait(60)
        if any(word in self.path for word in self.server.broken):
            self.send_error(503)
        else:
            super().do_GET()

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    def reset(self):
        self.asked, self.broken, self.held = [], set(), {}

    def hold(self, word):
        self.held[word] = threading.Event()
        return self.held[word]

    def handle_error(self, *arguments):
        """A browser may hang up at any time."""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    (folder / "booklet.pdf").write_bytes(b"%PDF")
    with (
        patch.dict(two_rates._REACH, REACH),
        patch("tablegen.publish.stopping.STANDARD_RUNS", (20,)),
    ):
        return write_site(folder / "my site", 42, VALUES, folder / "booklet.pdf").parent


@pytest.fixture(scope="session")
def runtime(site):
    if not (site / "runtime").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the runtime could not be fetched")


@pytest.fixture(scope="session")
def host(site):
    with Server(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        server.reset()
        # Below the root, as on GitHub Pages.
        server.url = f"http://127.0.0.1:{server.server_port}/my%20site"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(host):
    yield host
    for released in host.held.values():
        released.set()
    host.reset()


@pytest.fixture(scope="module")
def chromium(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(chromium, site, host):
    with chromium_page(chromium, (host.url, site.as_uri())) as page:
        yield page


@pytest.fixture
def visit(page, site):
    """Open a page from disk."""

    def visit(path="index.html", **query):
        page.goto(f"{site.as_uri()}/{path}?{urlencode(query)}")
        if page.locator("form").count():
            done(page)
        return page

    return visit
