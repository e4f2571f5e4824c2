// Runs code at a place in the page, as python/notebook.py's other half.

import * as python from "./python.js";

export const codeOf = (box) => box.querySelector("code").textContent;
export const lastRun = new Map(); // by box: the edited code that the examples further down build on

function above(box, selector) {
  const precedes = (other) => other.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [...document.querySelectorAll(selector)].filter(precedes);
}

/** Run `text` in the place of `box`, after the examples, saving commands and files above it. */
export function runInPlace(box, text, onPrint) {
  const earlier = above(box, "[data-example], .example-command")
    .filter((other) => other.dataset.example || codeOf(other).includes("--save"))
    .map((other) => lastRun.get(other) ?? codeOf(other).trimEnd());
  const files = above(box, "[data-file]").map((file) => [file.dataset.file, codeOf(file)]);
  return python.call("run_example", [[...earlier, text], Object.fromEntries(files)], onPrint);
}
