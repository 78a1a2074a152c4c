// The form: its fields as counts and as a command's options, and the address that keeps them.
"use strict";

const form = document.querySelector("form");
const controls = [...form.querySelectorAll("input, select")];
const NUMBER = /^(\d+\.?\d*|\.\d+)(?:e([+-]?\d{1,3}))?(%?)$/i;

// Sets an element's text. What goes with it is hidden while it has none.
function say(id, text = "") {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  document.querySelector(`[data-with="${id}"]`)?.toggleAttribute("hidden", !text);
}

function fault(id, message) {
  say(`${id}-fault`, message);
  byId(id).setAttribute("aria-invalid", Boolean(message));
}

const hasFaults = () => controls.some((control) => !control.disabled && control.matches("[aria-invalid=true]"));

function typed(id) {
  const control = byId(id);
  if (control.type === "checkbox") return control.checked ? "yes" : "";
  return control.value.normalize("NFKC").replace(/[–−]/g, "-").replace(/\s*([,/%-])\s*/g, "$1").trim();
}

// 0.05 from "0.05", "5e-2" or "5%"; NaN from anything else.
function proportion(text) {
  const [, digits, power = 0, percent] = NUMBER.exec(text) ?? [];
  return Number(`${digits}e${power - (percent ? 2 : 0)}`);
}

// The one of `choices` that a field holds, however it is written.
function chosen(id, choices) {
  const text = typed(id);
  const fitsFloat = text.length < 16;
  return choices.find((choice) => choice === text || (fitsFloat && proportion(choice) === proportion(text)));
}

// A count, or what is wrong with the text.
function wholeNumber(text, blank) {
  if (!text) return blank;
  if (/^-\d/.test(text)) return "A count cannot be negative.";
  // 1.000 is a thousand to some and one to others.
  return /^(\d+(\.0?)?|\d+e\d)$/.test(text) ? Number(text) : "Type a count, such as 9.";
}

// The count that is exactly that percentage, or else the only one that rounds to it.
function fromPercent(text, runs, noun) {
  const [, whole, decimals = ""] = /^(?=\.?\d)(\d*)(?:\.(\d*))?%$/.exec(text) ?? [];
  if (whole === undefined || proportion(text) > 1) return "A percentage lies between 0% and 100%.";
  const [digits, hundred, n] = [BigInt(whole + decimals), 100n * 10n ** BigInt(decimals.length), BigInt(runs)];
  if ((digits * n) % hundred === 0n) return Number((digits * n) / hundred);
  const first = ((2n * digits - 1n) * n + 2n * hundred - 1n) / (2n * hundred);
  const last = ((2n * digits + 1n) * n) / (2n * hundred);
  if (first === last) return Number(first);
  const cause = first < last ? `could be any count from ${first} to ${last}` : "is no whole count";
  return `${text} of ${runs} ${noun}s ${cause}. Type the number of successes.`;
}

// Marks the field if `reading` is a message, and gives the count or null.
function accept(id, reading) {
  const isCount = typeof reading === "number";
  fault(id, isCount ? "" : reading);
  return isCount ? reading : null;
}

const readCount = (id, blank) => accept(id, wholeNumber(typed(id), blank));

// [successes, runs]. The first field may hold 9, 90% or the whole of 9/10.
function readRate(successesId, runsId, noun, limit) {
  const [count, ...afterSlash] = typed(successesId).split("/");
  if (afterSlash.length) byId(runsId).value = afterSlash.join("/");
  let n = wholeNumber(typed(runsId), `Type the number of ${noun}s.`);
  if (n === 0) n = `There must be at least one ${noun}.`;
  if (n > limit) n = `The limit is ${limit.toLocaleString("en")} ${noun}s.`;
  const runs = accept(runsId, n);
  let k = !count.endsWith("%") ? wholeNumber(count, "Type the number of successes.") : runs ? fromPercent(count, runs, noun) : "";
  if (runs && k > runs) k = `There are more successes than ${noun}s.`;
  return [accept(successesId, k), runs];
}

// What a field holds, once it is safe in a shell. The command says whether it makes sense.
function readText(control) {
  const text = typed(control.id);
  let message = "";
  if (control.matches("select")) message = control.selectedOptions[0].dataset.unknown ? "Choose one from the list." : "";
  else if (text ? !new RegExp(`^(${control.pattern || ".*"})$`).test(text) : control.required) {
    message = `Type a value such as ${control.dataset.example}.`;
  }
  fault(control.id, message);
  return text;
}

// The options that differ from the command's defaults.
function readOptions() {
  return controls.filter(({ dataset, disabled }) => dataset.flag && !disabled).flatMap((control) => {
    const [text, { flag, default: usual = "" }] = [readText(control), control.dataset];
    if (!text || chosen(control.id, [usual])) return [];
    return control.type === "checkbox" ? [flag] : [flag, text];
  });
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  form.reset();
  // The example must not fill the gaps in someone's own counts.
  const counts = controls.filter((control) => control.closest(".counts"));
  if (counts.some(({ id }) => query.has(id))) for (const count of counts) count.value = "";
  for (const control of controls.filter(({ id }) => query.has(id))) {
    const wanted = query.get(control.id);
    if (!wanted && control.matches("select") && control.options[0].value) continue;
    if (control.type === "checkbox") control.checked = wanted === "yes";
    else control.value = wanted;
    // A choice that the site lacks is shown as it is, never replaced by another.
    if (control.selectedIndex < 0) control.appendChild(new Option(wanted, wanted, false, true)).dataset.unknown = true;
    control.closest("details")?.setAttribute("open", "");
  }
}

function address() {
  const url = new URL(location.href);
  const isIdle = ({ id, dataset, defaultValue }) => !defaultValue && typed(id) === (dataset.default ?? "");
  const kept = controls.filter((each) => !each.disabled && !(each.closest(".optional") && isIdle(each)));
  url.search = new URLSearchParams(kept.map(({ id }) => [id, typed(id)]));
  url.hash = "";
  return url.href;
}

// Typing replaces what a field held, so that 9 does not become 99.
for (const input of form.querySelectorAll("input:not([type=checkbox])")) {
  let entering = false;
  input.addEventListener("pointerdown", () => (entering = document.activeElement !== input));
  input.addEventListener("focus", () => input.select());
  // The click that brings the focus also sets the caret, afterwards.
  input.addEventListener("click", () => entering && input.selectionStart === input.selectionEnd && input.select());
}

// Once it is left, 9/10 goes to its two fields.
for (const input of form.querySelectorAll(".rate .field:first-of-type input")) {
  input.addEventListener("change", () => {
    input.value = input.value.split("/")[0];
    history.replaceState(null, "", address());
  });
}
