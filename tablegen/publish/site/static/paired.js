// Paired runs, which are always computed.
"use strict";

start(async (desk) => {
  const options = readOptions();
  const wins = ["wins_a", "wins_b"].map((id) => readCount(id, "Type the number of cases."));
  if (hasFaults()) return desk.tell(UNFINISHED);
  desk.tell({ words: ["compare", "--paired", ...wins.map(String), ...options] });
  await computeOnceAsked(desk);
});
