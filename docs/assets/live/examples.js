// Lets a page's examples be edited and run in place.

import { Cell } from "./cell.js";
import { button } from "./dom.js";
import { Editor } from "./editor.js";
import * as python from "./python.js";

const codeOf = (box) => box.querySelector("code").textContent;
const lastRun = new Map(); // by box: the edited code that the examples further down build on

function above(box, selector) {
  const precedes = (other) => other.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING;
  return [...document.querySelectorAll(selector)].filter(precedes);
}

/** Run `text` in the place of `box`, after the examples, saving commands and files above it. */
function runInPlace(box, text, onPrint) {
  const earlier = above(box, "[data-example], .example-command")
    .filter((other) => other.dataset.example || codeOf(other).includes("--save"))
    .map((other) => lastRun.get(other) ?? codeOf(other).trimEnd());
  const files = above(box, "[data-file]").map((file) => [file.dataset.file, codeOf(file)]);
  return python.call("run_example", [[...earlier, text], Object.fromEntries(files)], onPrint);
}

function bringToLife(box) {
  const source = box.querySelector(".example-source");
  const output = box.querySelector(".example-output");
  if (source.hidden) return;
  const builtOutput = [...output.childNodes];
  const editor = new Editor(`Example ${box.dataset.example}`, () => cell.run());
  const cell = new Cell("Run", output, work, reset);
  const edit = button("Edit", () => {
    showEditor(true);
    editor.area.focus();
  });

  function showEditor(shown) {
    source.hidden = edit.hidden = shown;
    editor.node.hidden = cell.resetButton.hidden = !shown;
  }

  async function work(onPrint) {
    const { text } = editor;
    cell.resetButton.hidden = false;
    const result = await runInPlace(box, text, onPrint);
    lastRun.set(box, text);
    return result;
  }

  function reset() {
    const hadFocus = document.activeElement === cell.resetButton;
    lastRun.delete(box);
    editor.text = codeOf(box).trimEnd();
    output.replaceChildren(...builtOutput);
    output.classList.remove("live-output");
    showEditor(false);
    if (hadFocus) edit.focus();
  }

  cell.resetButton.before(edit);
  source.after(editor.node, cell.bar);
  reset();
}

document.querySelectorAll("[data-example]").forEach(bringToLife);
