// Any table: the fields that its kind takes, the table itself, and its files.
"use strict";

// The options of each kind are listed in chooser.py.
function fitFields(kind) {
  const options = Object.hasOwn(settings.kinds, kind) ? settings.kinds[kind] : {};
  for (const control of controls.filter(({ dataset }) => dataset.flag)) {
    control.disabled = control.closest(".field").hidden = !(control.id in options);
    if (control.matches("input")) control.placeholder = options[control.id] ?? "";
    else control.options[0].text = `${options[control.id]} (the command's default)`;
  }
}

async function find(desk) {
  const kind = readText(byId("kind"));
  fitFields(kind);
  const options = readOptions();
  if (hasFaults()) return desk.tell(UNFINISHED);
  desk.tell({ words: ["table", kind, ...options], ask: desk.ask });
  await computeOnceAsked(desk);
}

let shownHtml;

function show({ html, tone, stem = "table", ask }) {
  byId("files").hidden = !tone;
  for (const button of byId("files").querySelectorAll("button")) {
    const { part, ending } = button.dataset;
    button.hidden = !html && part !== "csv";
    button.onclick = !part ? () => print() : async () => {
      try {
        save(stem + ending, (await ask(part, "Writing the file")).text);
      } catch (error) {
        if (error.name !== "AbortError") say("note", error.message);
      }
    };
  }
  if (html === shownHtml) return;
  // The package escapes all text in it, and the fields hold only numbers and listed names.
  byId("made").innerHTML = (shownHtml = html) ?? "";
  markHiddenColumns();
}

start(find, show);
