// Tables on a page: their downloads, and a word on columns that lie out of sight.
"use strict";

function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function markHiddenColumns() {
  const blocks = [...document.querySelectorAll("figure.tablegen .block")];
  const wide = blocks.map((block) => block.scrollWidth > block.clientWidth + 1);
  blocks.forEach((block, i) => block.classList.toggle("wide", wide[i]));
}

// From disk, a browser shows a linked text file and does not save it. So each is also stored.
for (const link of document.querySelectorAll("[data-file]")) {
  if (link.href && location.protocol !== "file:") continue;
  link.onclick = async (event) => {
    event.preventDefault();
    try {
      save(link.dataset.name, await load("files", Number(link.dataset.file)));
    } catch (error) {
      alert(error.message);
    }
  };
}

addEventListener("resize", markHiddenColumns);
markHiddenColumns();
