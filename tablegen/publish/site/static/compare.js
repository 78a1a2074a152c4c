// The look-up for two rates. The pieces are described in two_rates.py, which writes them.
"use strict";

const SIDES = ["two-sided", "greater", "less"];

// An outcome as it is stored: turned so that it tests for A, then mirrored so that n_a ≤ n_b.
function stored([a, nA, b, nB], side) {
  const forB = side === "less" || (side === "two-sided" && a * nB < b * nA);
  if (side === "less") [a, nA, b, nB] = [b, nB, a, nA];
  else if (forB) [a, b] = [nA - a, nB - b];
  if (nA > nB) [a, nA, b, nB] = [nB - b, nB, nA - a, nA];
  return { a, nA, b, nB, forB };
}

const series = (rule, side) => `${rule}-${side === "less" ? "greater" : side}`;

// By level: the true size, and a function that names the winner of any outcome of these sizes.
async function loadRegions(rule, side, outcome) {
  const { nA, nB } = stored(outcome, side);
  const levels = await load(`regions/${series(rule, side)}/${nA}`);
  return Object.fromEntries(Object.entries(levels).map(([level, regions]) => {
    const { rises, also = [], size } = regions[nB - nA];
    let top = -1;
    const bMax = rises.match(/\d|\(.+?\)/g).map((rise) => (top += Number(rise.replace(/[()]/g, ""))));
    function winner(seen) {
      const { a, b, forB } = stored(seen, side);
      const inside = b <= bMax[a] || also.some(([x, y]) => x === a && y === b);
      return inside ? (forB ? "B" : "A") : "none";
    }
    return [level, { winner, size }];
  }));
}

async function loadValue(rule, side, outcome, level) {
  const { a, nA, b, nB } = stored(outcome, side);
  if (nB > settings.rules[rule].values) return undefined;
  const band = Math.floor(nB / settings.band);
  const { rows, near } = (await load(`values/${series(rule, side)}/${nA}-${band}`))[nB];
  return near[`${a} ${b} ${level}`] ?? rows[a].split(" ")[b];
}

// What the verdicts at every level say of a p-value that is not listed.
function bracket(regions, outcome) {
  const passed = (level) => regions[level].winner(outcome) !== "none";
  const above = settings.levels.find((level) => !passed(level));
  const within = settings.levels.findLast(passed);
  if (!within) return `p > ${above}`;
  return above ? `${above} < p ≤ ${within}` : `p ≤ ${within}`;
}

// The query, or null while a field is empty or at fault.
function readQuery() {
  const [name, side] = [byId("rule").value, byId("alternative").value];
  const alpha = proportion(byId("alpha").value);
  const rule = Object.hasOwn(settings.rules, name) ? settings.rules[name] : null;
  let sideFault = SIDES.includes(side) ? "" : "Choose a side from the list.";
  if (!sideFault && rule && !rule.sides.includes(side)) sideFault = "This rule is two-sided only.";
  const faults = [
    fault("rule", rule ? "" : "Choose a rule from the list."),
    fault("alternative", sideFault),
    fault("alpha", alpha > 0 && alpha < 0.5 ? "" : "A level lies between 0 and 0.5."),
  ];
  const limit = rule?.limit ?? Infinity;
  const pastLimit = `This rule takes at most ${limit.toLocaleString("en")} runs.`;
  const rates = ["a", "b"].map((id) => readRate(id, `n_${id}`, "run", limit, pastLimit));
  if (faults.includes(true) || rates.includes(null)) return null;
  return { name, rule, side, level: String(alpha), outcome: rates.flat() };
}

function commandFor({ name, side, level, outcome: [a, nA, b, nB] }) {
  return [
    `tablegen compare ${a}/${nA} ${b}/${nB}`,
    name !== "calibrated" && `--rule ${name}`,
    side !== "two-sided" && `--alternative ${side}`,
    level !== "0.05" && `--alpha ${level}`,
  ].filter(Boolean).join(" ");
}

async function find() {
  const query = readQuery();
  if (!query) return { verdict: "No verdict yet.", caveat: "Fill in every field, and mend any that is marked." };
  const { name, rule, side, level, outcome } = query;
  const [a, nA, b, nB] = outcome;
  const command = commandFor(query);
  if (Math.max(nA, nB) > rule.verdicts || !settings.levels.includes(level)) {
    const reach = settings.levels.includes(level)
      ? `For this rule they reach ${rule.verdicts} runs a side.`
      : "They do not list this level.";
    return { verdict: "Beyond these tables.", caveat: `${reach} Run the command below for the answer.`, command };
  }

  const [regions, words, ratesA, ratesB, value, maxS] = await Promise.all([
    loadRegions(name, side, outcome),
    load(`words/${name}`),
    load(`percent/${nA}`),
    load(`percent/${nB}`),
    loadValue(name, side, outcome, level),
    name === "taillard" ? undefined : loadValue("taillard", side, outcome),
  ]);
  const { winner, size } = regions[level];
  const won = winner(outcome);
  const said = words[side][level][won];
  const [verdict, caveat] = said.verdict.split("\n");
  const blanks = { a, n_a: nA, b, n_b: nB, rate_a: ratesA[a], rate_b: ratesB[b], value };
  const listed = rule.values || settings.rules.taillard.values;
  const missing = rule.valueName ? !value : !maxS;
  return {
    query, command, verdict, caveat, winner, size, maxS,
    tone: rule.holdsLevel ? won : "caution",
    value: value ?? (rule.hasPvalue ? bracket(regions, outcome) : undefined),
    sentence: (value ? said.valued : said.bare).replace(/{(\w+)}/g, (_, blank) => blanks[blank]),
    note: missing ? `Values are listed for up to ${listed} runs a side. For these sizes, run the command below.` : "",
  };
}

function show({ query, value, maxS, size, sentence, note, winner }) {
  const isMaxS = query?.name === "taillard";
  const { hasPvalue, valueName } = query?.rule ?? {};
  say("value-name", hasPvalue ? "p-value" : valueName && `${valueName} (not a p-value)`);
  say("value", isMaxS ? "" : value);
  say("max-s", isMaxS ? value : maxS);
  say("size", size);
  say("sentence", sentence);
  say("note", note);
  byId("region").hidden = !query;
  if (query) drawRegion(query, winner);
}

start(find, show);
