// The stored pieces, from the bundles that store.py writes.
"use strict";

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const addressOf = (path) => new URL(settings.root + path, location.href).href;

const requested = new Map();
const arrived = new Map();

// Each data file is one call of this.
function bundle(name, packed) {
  arrived.set(name, packed);
}

function runScript(path) {
  const script = document.createElement("script");
  script.src = addressOf(`${path}?${settings.version}`);
  document.head.append(script);
  return new Promise((resolve) => (script.onload = script.onerror = resolve)).then(() => script.remove());
}

async function unpack(name) {
  await runScript(`data/${name}.js`);
  if (!arrived.has(name)) {
    requested.delete(name);
    throw new Error(`The file data/${name}.js did not load. Check the connection.`);
  }
  const bytes = Uint8Array.from(atob(arrived.get(name)), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function load(series, key) {
  const name = `${series}-${settings.firstKeys[series].findLast((first) => first <= key)}`;
  if (!requested.has(name)) requested.set(name, unpack(name));
  return (await requested.get(name))[key];
}
