// A plan, which is always computed.
"use strict";

start(async (desk) => {
  const options = readOptions();
  const rates = ["p_a", "p_b"].map((id) => readText(byId(id))).filter(Boolean);
  if (hasFaults()) return desk.tell(UNFINISHED);
  desk.tell({ words: ["plan", ...rates, ...options] });
  await computeOnceAsked(desk);
});
