"""The site.

Its build must take at most ten times the baseline, and a first answer must load at most 200 KB.
Once the runtime has loaded in Chromium, a p-value at 500 runs a side must take at most a second.
"""

import shutil
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Row, baseline, command, command_megabytes

_MOST_BYTES = 200_000

# From typing an outcome to seeing its p-value. Work on the last one's interval is cancelled.
_SECONDS = """async (query) => {
  for (const [id, value] of Object.entries(query)) document.getElementById(id).value = value;
  const start = performance.now();
  document.querySelector("form").dispatchEvent(new Event("input"));
  while (!document.querySelector("#sentence").textContent) {
    if (document.body.dataset.state === "done") throw new Error(document.body.innerText);
    await new Promise((go) => setTimeout(go, 5));
  }
  return (performance.now() - start) / 1000;
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: object) -> None:
        pass


def first_answer_bytes(site: Path) -> int:
    """A bound for any stored answer: the page, and the largest bundle of each kind."""
    page = [site / "index.html", *site.glob("*.js"), *site.glob("*.css"), *site.glob("*.svg")]
    bundles = {"regions": 1, "words": 1, "values": 2}  # a p-value, and max S
    return sum(path.stat().st_size for path in page) + sum(
        count * max(path.stat().st_size for path in site.glob(f"data/{kind}-*.js"))
        for kind, count in bundles.items()
    )


def browser_rows(site: Path) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site)) as server,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/index.html")

        def seconds(a: int, b: int, n: int) -> float:
            return page.evaluate(_SECONDS, {"a": a, "n_a": n, "b": b, "n_b": n})

        first = seconds(43, 33, 150)
        slowest = max(seconds(a, b, 500) for a, b in ((412, 380), (260, 240), (30, 9), (250, 251)))
        large = seconds(2600, 2400, 5000)
        server.shutdown()
    yield Row("Chromium: start the runtime, and a first p-value", first, "B", baseline())
    work = "Chromium: a p-value at 500 a side, the slowest of four"
    yield Row(work, slowest, "1 s", 1.0, target=1, growth=large / slowest)


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        # This compiles the kernels and fetches the runtime.
        command("build", "site", "--verdicts", 3, "--out", folder)
        start = time.perf_counter()
        peak = command_megabytes("build", "site", "--out", folder)
        taken = time.perf_counter() - start
        if (loaded := first_answer_bytes(Path(folder))) > _MOST_BYTES:
            raise SystemExit(f"A first answer may load {loaded:,} bytes, past {_MOST_BYTES:,}.")
        files = sum(path.is_file() for path in Path(folder).rglob("*"))
        work = f"`make site`: {files} files; a first answer loads at most {loaded / 1000:.0f} KB"
        yield Row(work, taken, "10 B", 10 * baseline(), target=1, megabytes=peak)
        yield from browser_rows(Path(folder))
