// Two rates. The stored pieces are described in two_rates.py, which writes them.
"use strict";

// An outcome as it is stored: turned so that it tests for A, then mirrored so that n_a ≤ n_b.
function stored([a, nA, b, nB], side) {
  const forB = side === "less" || (side === "two-sided" && a * nB < b * nA);
  if (side === "less") [a, nA, b, nB] = [b, nB, a, nA];
  else if (forB) [a, b] = [nA - a, nB - b];
  if (nA > nB) [a, nA, b, nB] = [nB - b, nB, nA - a, nA];
  return { a, nA, b, nB, forB };
}

const series = (kind, rule, side) => `${kind}-${rule}-${side === "less" ? "greater" : side}`;

// A function that names the winner of any outcome of a region's sizes.
function winnerBy({ rises, also = [] }, side) {
  let top = -1;
  const bMax = rises.match(/\d|\(.+?\)/g).map((rise) => (top += Number(rise.replace(/[()]/g, ""))));
  return (outcome) => {
    const { a, b, forB } = stored(outcome, side);
    const inside = b <= bMax[a] || also.some(([x, y]) => x === a && y === b);
    return inside ? (forB ? "B" : "A") : "none";
  };
}

async function loadValue(name, { side, outcome }, level) {
  const { a, nA, b, nB } = stored(outcome, side);
  if (nB > settings.rules[name].values) return undefined;
  const { rows, near } = await load(series("values", name, side), nA * settings.pairBase + nB);
  return near[`${a} ${b} ${level}`] ?? rows[a].split(" ")[b];
}

// What the verdicts at every level say of a p-value that is not stored.
function bracket(passed) {
  const above = settings.levels.find((level) => !passed(level));
  const within = settings.levels.findLast(passed);
  if (!within) return `p > ${above}`;
  return above ? `${above} < p ≤ ${within}` : `p ≤ ${within}`;
}

// `failing` is what to show if the values that are not stored cannot be computed either.
async function lookUp(query) {
  const { name, rule, side, level, outcome } = query;
  const [a, nA, b, nB] = outcome;
  const sizes = stored(outcome, side);
  const [regions, words, ratesA, ratesB, value, maxS] = await Promise.all([
    load(series("regions", name, side), sizes.nA),
    load("words", 0),
    load("words", nA),
    load("words", nB),
    loadValue(name, query, level),
    name === "taillard" ? undefined : loadValue("taillard", query),
  ]);
  const regionAt = (each) => regions[each][sizes.nB - sizes.nA];
  const winnerAt = (each) => winnerBy(regionAt(each), side)(outcome);
  const said = words[name][side][level][winnerAt(level)];
  const [verdict, caveat] = said.verdict.split("\n");
  const blanks = { a, n_a: nA, b, n_b: nB, rate_a: ratesA[a], rate_b: ratesB[b], value };
  const sentence = (value ? said.valued : said.bare).replace(/{(\w+)}/g, (_, blank) => blanks[blank]);
  const complete = Boolean(value || !rule.valueLabel);
  const range = rule.hasPvalue ? bracket((each) => winnerAt(each) !== "none") : "";
  return {
    verdict, caveat, complete,
    tone: rule.holdsLevel ? winnerAt(level) : "caution",
    region: regionAt(level),
    facts: { [rule.valueLabel]: value ?? range, ...(maxS && { [settings.maxSLabel]: maxS }), "True size": regionAt(level).size },
    ...(complete ? { sentence } : { failing: { sentence } }),
  };
}

// The query, or null while a field is at fault.
function readQuery() {
  const options = readOptions();
  const [name, side, alpha] = [typed("rule"), typed("alternative"), proportion(typed("alpha"))];
  const rule = Object.hasOwn(settings.rules, name) ? settings.rules[name] : null;
  if (alpha === 0 || alpha >= 0.5) fault("alpha", "A level lies between 0 and 0.5.");
  if (rule?.sides.includes(side) === false && !byId("alternative-fault").textContent) {
    fault("alternative", "This rule is two-sided only.");
  }
  const outcome = ["a", "b"].flatMap((id) => readRate(id, `n_${id}`, "run", rule?.limit ?? Infinity));
  if (hasFaults()) return null;
  const [a, nA, b, nB] = outcome;
  const words = ["compare", `${a}/${nA}`, `${b}/${nB}`, ...options];
  const isPlain = !options.some((word) => form.querySelector(`details [data-flag="${word}"]`));
  return { name, rule, side, outcome, words, isPlain, level: chosen("alpha", settings.levels), runs: Math.max(nA, nB) };
}

async function find(desk) {
  const query = readQuery();
  if (!query) return desk.tell(UNFINISHED);
  const { rule, words, runs, level, isPlain } = query;
  desk.tell({ query, words });
  if (isPlain && level && runs <= rule.verdicts) {
    const answer = await lookUp(query);
    desk.tell(answer);
    if (answer.complete && !desk.eager) return desk.tell({ offer: "Add the exact interval" });
  } else if (runs > rule.computed) {
    throw new Unavailable(`For this rule the page takes ${rule.computed.toLocaleString("en")} runs a side.`);
  }
  await computeInParts(desk);
}

function show({ query, region, loading }) {
  // The last picture stays, faded, so that the page does not jump under a finger.
  if (loading) return;
  byId("region").hidden = !region;
  if (region) drawRegion(query, region);
}

start(find, show);
