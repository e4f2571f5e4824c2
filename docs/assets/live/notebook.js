// Runs code at its place in the page, after the examples and files above it.

import { html } from "./dom.js";
import * as python from "./python.js";

export const codeOf = (box) => box.querySelector("code").textContent.trimEnd();
export const lastRun = new Map(); // by box: the code that the examples further down build on

/** The blocks above `box` that can leave something behind. Most commands only print. */
function above(box) {
  const precedes = (other) => other.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING;
  const matters = (other) => !other.matches("[data-only-prints]") || lastRun.has(other);
  return [...document.querySelectorAll("[data-example], [data-file]")]
    .filter(precedes)
    .filter(matters);
}

function blockOf(box, text = lastRun.get(box) ?? codeOf(box)) {
  const { file, example } = box.dataset;
  if (file) return { file, text: `${text}\n` };
  return { name: example ? `<example ${example}>` : "<figure>", text };
}

function blame(box, error) {
  const link = html("a", { href: `#${box.id}` }, `Example ${box.dataset.example}`);
  const advice = ", further up, ends with an error. Mend it or reset it, then run this again.";
  return html("span", {}, link, `${advice}\n${error}`);
}

/** Gives {printed, rich, error, files}. If an example above has failed, the error is about it. */
export async function runInPlace(box, text, onPrint) {
  const earlier = above(box);
  const blocks = [...earlier.map((other) => blockOf(other)), blockOf(box, text)];
  const run = (checkpoints) => python.call("run_example", [blocks, checkpoints], onPrint);
  // To look through or discard a very long chain of values can overflow the browser's stack.
  const result = await run(true).catch((error) => {
    if (error instanceof python.Crashed) return run(false);
    throw error;
  });
  const failed = earlier.findIndex((other, n) => result.above[n] && !other.matches("[data-fails]"));
  return failed < 0 ? result : { ...result, error: blame(earlier[failed], result.above[failed]) };
}
