// One rate. The stored pieces are described in one_rate.py, which writes them.
"use strict";

async function lookUp(k, n, level) {
  const { verdict, caveat, estimates, belts } = (await load("rate", n))[level];
  const intervals = Object.fromEntries(Object.entries(belts).map(([method, belt]) => (
    [method, [belt.lower.split(" ")[k], belt.upper.split(" ")[k], belt.coverage]]
  )));
  const [lower, upper] = Object.values(intervals)[0];
  const blanks = { k, n, estimate: estimates.split(" ")[k], lower, upper };
  return { intervals, caveat, tone: "A", verdict: verdict.replace(/{(\w+)}/g, (_, blank) => blanks[blank]) };
}

async function find(desk) {
  const options = readOptions();
  const [k, n] = readRate("k", "n", "trial", settings.limit);
  if (hasFaults()) return desk.tell(UNFINISHED);
  desk.tell({ words: ["rate", `${k}/${n}`, ...options], seen: k / n });
  const level = chosen("level", settings.levels);
  if (level && n <= settings.most && !typed("against")) desk.tell(await lookUp(k, n, level));
  else await computeInParts(desk);
}

function show({ intervals, seen }) {
  byId("intervals").hidden = !intervals;
  for (const [method, texts] of Object.entries(intervals ?? {})) {
    const row = document.querySelector(`[data-method="${method}"]`);
    row.querySelectorAll("td").forEach((cell, i) => (cell.textContent = texts[i]));
    row.style.cssText = `--lower: ${texts[0]}; --upper: ${texts[1]}; --seen: ${seen}`;
  }
}

start(find, show);
