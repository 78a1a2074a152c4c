// The rejection region, with the outcome that was seen.
"use strict";

const PLOT = { left: 48, bottom: 392, side: 380 };

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

const upTo = (n) => [...Array(n + 1).keys()];

function ticks(n) {
  const step = [1, 2, 5, 10, 20, 50, 100].find((each) => n / each <= 12);
  return upTo(n).filter((k) => k === n || (k % step === 0 && n - k >= 0.7 * step));
}

// Back restores the counts that were typed.
function goTo(a, b) {
  history.pushState(null, "", address());
  [byId("a").value, byId("b").value] = [a, b];
  form.dispatchEvent(new Event("input"));
}

// A finger may only be scrolling, and the fields are out of its sight. So it is asked first.
function offerToGo(a, b, text) {
  say("tapped", text);
  byId("go").onclick = () => {
    goTo(a, b);
    form.scrollIntoView();
  };
}

function drawRegion({ rule, side, outcome: [a, nA, b, nB] }, region) {
  const winner = winnerBy(region, side);
  const wins = rule.holdsLevel ? "significantly better" : "wins by the criterion";
  const names = { A: `A ${wins}`, B: `B ${wins}`, none: rule.holdsLevel ? "Not significant" : "Neither wins" };
  const { left, bottom } = PLOT;
  const top = bottom - PLOT.side;
  const [width, height] = [PLOT.side / (nA + 1), PLOT.side / (nB + 1)];
  const x = (i) => left + i * width;
  const y = (j) => bottom - j * height;

  const areas = { A: "", B: "", none: "" };
  for (const i of upTo(nA)) {
    const column = upTo(nB).map((j) => winner([i, nA, j, nB]));
    let from = 0;
    column.forEach((won, j) => {
      if (won === column[j + 1]) return;
      areas[won] += `M${x(i)} ${y(from)}H${x(i + 1)}V${y(j + 1)}H${x(i)}z`;
      from = j + 1;
    });
  }
  const lines = Math.max(nA, nB) > 50 ? [] : [
    ...upTo(nA).slice(1).map((i) => `M${x(i)} ${top}V${bottom}`),
    ...upTo(nB).slice(1).map((j) => `M${left} ${y(j)}h${PLOT.side}`),
  ];
  const [cx, cy] = [x(a + 0.5), y(b + 0.5)];
  const radius = Math.max(3.5, Math.min(8, 0.28 * Math.min(width, height)));
  const upright = `translate(13 ${top + PLOT.side / 2}) rotate(-90)`;

  const svg = byId("region").querySelector("svg");
  svg.replaceChildren(
    ...Object.entries(areas).map(([won, d]) => shape("path", { d, class: `area-${won}` })),
    shape("path", { d: lines.join(""), class: "grid" }),
    shape("path", { d: `M${left} ${cy}H${cx}V${bottom}`, class: "guide-line" }),
    shape("circle", { cx, cy, r: radius }),
    ...ticks(nA).map((i) => shape("text", { x: x(i + 0.5), y: bottom + 18 }, i)),
    ...ticks(nB).map((j) => shape("text", { x: left - 7, y: y(j + 0.5) + 4, class: "end" }, j)),
    shape("text", { x: left + PLOT.side / 2, y: bottom + 41, class: "axis" }, `Successes of A, out of ${nA}`),
    shape("text", { transform: upright, class: "axis" }, `Successes of B, out of ${nB}`),
  );
  svg.setAttribute("aria-label", `The rejection region for ${nA} runs of A and ${nB} of B, with ${a} against ${b} marked`);
  let pointer;
  svg.onpointerdown = (event) => (pointer = event.pointerType);
  svg.onclick = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const [i, j] = [Math.floor((point.x - left) / width), Math.floor((bottom - point.y) / height)];
    if (i < 0 || i > nA || j < 0 || j > nB) return;
    if (pointer === "mouse" && form.getBoundingClientRect().top >= 0) goTo(i, j);
    else offerToGo(i, j, `${i}/${nA} against ${j}/${nB}: ${names[winner([i, nA, j, nB])]}.`);
  };

  say("tapped");
  say("key-a", side === "less" ? "" : names.A);
  say("key-b", side === "greater" ? "" : names.B);
  say("key-none", names.none);
  say("key-seen", `${a}/${nA} against ${b}/${nB}`);
}
