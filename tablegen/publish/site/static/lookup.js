// What both look-ups share: pieces of data, the form and the address.
"use strict";

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const version = document.currentScript.dataset.version;
const form = document.querySelector("form");
const controls = [...form.querySelectorAll("input, select")];

const requested = new Map();
const arrived = new Map();

// Each data file is one call of this.
function piece(name, content) {
  arrived.set(name, content);
}

function load(name) {
  if (!requested.has(name)) {
    const script = document.createElement("script");
    script.src = `data/${name}.js?${version}`;
    requested.set(name, new Promise((resolve, reject) => {
      script.onload = script.onerror = () => {
        script.remove();
        if (arrived.has(name)) return resolve(arrived.get(name));
        requested.delete(name);
        reject(new Error(`The file data/${name}.js did not load.`));
      };
    }));
    document.head.append(script);
  }
  return requested.get(name);
}

// Sets an element's text. What goes with it is hidden while it has none.
function say(id, text = "") {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  document.querySelector(`[data-with="${id}"]`)?.toggleAttribute("hidden", !text);
}

function fault(id, message) {
  say(`${id}-fault`, message);
  byId(id).setAttribute("aria-invalid", Boolean(message));
  return Boolean(message);
}

// A count, or null if the field is empty or at fault.
function readCount(id, problem) {
  const text = byId(id).value.normalize("NFKC").trim();
  let message = "";
  if (/^\d+(\.0?)?$/.test(text)) message = problem(Number(text));
  else if (/^[-−]\d/.test(text)) message = "A count cannot be negative.";
  else if (text) message = "Type a whole number, in digits alone.";
  return fault(id, message) || !text ? null : Number(text);
}

// [successes, runs], or null.
function readRate(successesId, runsId, noun, limit, pastLimit) {
  const runs = readCount(runsId, (n) =>
    n < 1 ? `There must be at least one ${noun}.` : n > limit ? pastLimit : "");
  const successes = readCount(successesId, (k) =>
    runs !== null && k > runs ? `There are more successes than ${noun}s.` : "");
  return runs === null || successes === null ? null : [successes, runs];
}

// 0.05 from "0.05", ".050" or "5%"; NaN from anything else.
function proportion(text) {
  const [, digits, percent] = /^(\d*\.?\d+)(%?)$/.exec(text) ?? [];
  return Number(`${digits}e${percent ? -2 : 0}`);
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  const counts = controls.filter((control) => control.matches("input"));
  // The example must not fill the gaps in someone's own counts.
  if (counts.some(({ id }) => query.has(id))) {
    for (const count of counts) count.value = query.get(count.id) ?? "";
  }
  for (const select of form.querySelectorAll("select")) {
    const wanted = query.get(select.id);
    if (!wanted) continue;
    // A choice that the site lacks is shown as it is, never replaced by another.
    const option = [...select.options].find(
      ({ value }) => value === wanted || proportion(value) === proportion(wanted),
    ) ?? select.appendChild(new Option(wanted, wanted));
    option.selected = true;
  }
}

function address() {
  const url = new URL(location.href);
  url.search = new URLSearchParams(controls.map(({ id, value }) => [id, value.trim()]));
  url.hash = "";
  return url.href;
}

async function copy(button) {
  const source = byId(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  } catch {
    // A page served over plain HTTP has no clipboard, so leave the text ready to copy.
    getSelection().selectAllChildren(source);
  }
}

// `find` reads the form and gives an answer; `show` puts it on the page.
function start(find, show) {
  let latest = 0;
  async function update() {
    const turn = ++latest;
    byId("answer").setAttribute("aria-busy", true);
    const answer = await find().catch((error) => ({
      verdict: "No answer.",
      caveat: `${error.message} Check the connection, then type again.`,
    }));
    if (turn !== latest) return;
    say("verdict", answer.verdict);
    say("caveat", answer.caveat);
    say("command", answer.command);
    say("link", answer.tone && address());
    byId("answer").dataset.tone = answer.tone ?? "waiting";
    show(answer);
    byId("answer").setAttribute("aria-busy", false);
  }
  form.addEventListener("input", () => {
    update();
    history.replaceState(null, "", address());
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const button of document.querySelectorAll("[data-copy]")) button.onclick = () => copy(button);
  readAddress();
  update();
}
