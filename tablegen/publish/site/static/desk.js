// What every page with a form shares: an answer that follows the fields, and is never stale.
"use strict";

const UNFINISHED = { verdict: "No answer yet.", caveat: "Mend the fields that are marked." };

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function present(answer) {
  for (const id of ["verdict", "caveat", "note", "sentence"]) say(id, answer[id]);
  say("command", answer.words && `tablegen ${answer.words.join(" ")}`);
  say("link", answer.tone && address());
  const facts = Object.entries(answer.facts).filter(([, value]) => value);
  byId("facts").replaceChildren(...facts.map(([name, value]) => element("div", element("dt", name), element("dd", value))));
  const row = ([name, ...values]) => element("tr", element("th", name), ...values.map((value) => (
    Object.assign(element("td", value), { colSpan: values.length > 1 ? 1 : 2 })
  )));
  byId("rows").replaceChildren(...(answer.rows ?? []).map(row));
  byId("answer").dataset.tone = answer.tone ?? "waiting";
  byId("install").hidden = !answer.words;
  if (answer.install) byId("install").open = true;
  say("offer", answer.offer);
  for (const button of document.querySelectorAll("[data-copy]")) button.textContent = "Copy";
}

// What to add to an answer when the rest of it cannot be had.
function excuse(error, answer) {
  const unavailable = error instanceof Unavailable;
  const refused = error instanceof RangeError;
  const text = error.message + (unavailable ? " The command below gives it all." : "");
  const mend = { install: !refused, offer: unavailable || refused ? "" : "Try again" };
  if (answer.tone) return { ...mend, ...answer.failing, note: text };
  return { ...mend, verdict: unavailable ? "This page cannot compute that." : "No answer.", caveat: text };
}

async function copy(button) {
  const source = byId(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(source);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  setTimeout(() => button.textContent === "Copied" && (button.textContent = "Copy"), 1500);
}

// `find` reads the form and adds to the answer by `tell`; `show` draws what is the page's own.
function start(find, show = () => {}) {
  let running = new AbortController();
  let touched = false;

  async function update(eager) {
    running.abort();
    const { signal } = (running = new AbortController());
    let answer = { verdict: "Loading…", loading: true };
    function tell(part) {
      signal.throwIfAborted();
      answer = { ...answer, ...part, facts: { ...answer.facts, ...part.facts }, loading: answer.loading && !part.verdict };
      byId("answer").setAttribute("aria-busy", answer.loading);
      present(answer);
      show(answer);
      return answer;
    }
    const ask = (part, task) => compute(answer.words, part, task, signal);
    document.body.dataset.state = "working";
    tell({});
    try {
      await find({ tell, ask, touched, eager: eager || Boolean(engine.worker) });
    } catch (error) {
      if (!signal.aborted) tell(excuse(error, answer));
    }
    if (!signal.aborted) document.body.dataset.state = "done";
  }

  function follow() {
    readAddress();
    update(false);
  }

  form.addEventListener("input", () => {
    touched = true;
    update(false);
    history.replaceState(null, "", address());
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("popstate", follow);
  byId("offer").onclick = () => update(true);
  for (const button of document.querySelectorAll("[data-copy]")) button.onclick = () => copy(button);
  follow();
}

// The verdict first, and then each slower part that it names, unless that was stored.
async function computeInParts({ tell, ask }) {
  const answer = tell(await ask("answer", "Computing"));
  for (const [part, task] of answer.later ?? []) if (!answer[part]) tell(await ask(part, task));
}

// A page with nothing stored does not load the runtime just to answer its own example.
async function computeOnceAsked(desk) {
  if (desk.eager || desk.touched || location.search || whatIsMissing()) return computeInParts(desk);
  desk.tell({ verdict: "Type your own numbers, or try these.", offer: "Compute" });
}
