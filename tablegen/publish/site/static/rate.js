// The look-up for one rate. The pieces are described in one_rate.py, which writes them.
"use strict";

async function find() {
  const level = byId("level").value;
  const chance = proportion(level);
  const known = (chance > 0 && chance < 1) || /^\d(\.\d+)?sigma$/.test(level);
  const wrong = fault("level", known ? "" : "Choose a level from the list.");
  const pastLimit = `The limit is ${settings.limit.toLocaleString("en")} trials.`;
  const rate = readRate("k", "n", "trial", settings.limit, pastLimit);
  if (wrong || !rate) return { verdict: "No interval yet.", caveat: "Fill in every field, and mend any that is marked." };

  const [k, n] = rate;
  const command = `tablegen rate ${k}/${n}${level === "0.95" ? "" : ` --level ${level}`}`;
  if (n > settings.most || !settings.levels.includes(level)) {
    const reach = n > settings.most ? `They reach ${settings.most} trials.` : "They do not list this level.";
    return { verdict: "Beyond these tables.", caveat: `${reach} Run the command below for the answer.`, command };
  }
  const levelName = byId("level").selectedOptions[0].text;
  const [belts, rates] = await Promise.all([load(`rate/${level}/${n}`), load(`percent/${n}`)]);
  const intervals = Object.fromEntries(Object.entries(belts).map(([method, belt]) => (
    [method, [belt.lower.split(" ")[k], belt.upper.split(" ")[k], belt.coverage]]
  )));
  const [lower, upper] = intervals["clopper-pearson"];
  return {
    command, intervals,
    tone: "A",
    seen: k / n,
    verdict: `${k}/${n} = ${rates[k]}, with limits from ${lower} to ${upper}.`,
    caveat: `This is the Clopper–Pearson interval at ${levelName}. If in doubt, quote it: it holds its level at every rate.`,
  };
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
