// Lets a page's examples be edited and run in place.

import { Cell } from "./cell.js";
import { button } from "./dom.js";
import { Editor } from "./editor.js";
import * as python from "./python.js";

const boxes = [...document.querySelectorAll("[data-example]")];
const originals = boxes.map((box) =>
  box.querySelector(".example-source code").textContent.trimEnd(),
);
const lastRun = [...originals]; // what the examples further down build on

/** The text of each file that the page shows above `box`, by its name. */
function filesAbove(box) {
  const above = [...document.querySelectorAll("[data-file]")].filter(
    (file) => file.compareDocumentPosition(box) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return Object.fromEntries(
    above.map((file) => [file.dataset.file, file.querySelector("code").textContent]),
  );
}

function bringToLife(box, n) {
  const source = box.querySelector(".example-source");
  const output = box.querySelector(".example-output");
  if (source.hidden) return;
  const builtOutput = [...output.childNodes];
  const editor = new Editor(`Example ${n + 1}`, () => cell.run());
  const edit = button("Edit", () => {
    showEditor(true);
    editor.area.focus();
  });

  function showEditor(shown) {
    source.hidden = edit.hidden = shown;
    editor.node.hidden = !shown;
  }

  async function work(onPrint) {
    const { text } = editor;
    cell.resetButton.hidden = false;
    const result = await python.call(
      "run_example",
      [[...lastRun.slice(0, n), text], filesAbove(box)],
      onPrint,
    );
    lastRun[n] = text;
    return result;
  }

  function reset() {
    editor.text = lastRun[n] = originals[n];
    output.replaceChildren(...builtOutput);
    output.classList.remove("live-output");
    showEditor(false);
    if (document.activeElement === cell.resetButton) edit.focus();
    cell.resetButton.hidden = true;
  }

  const cell = new Cell("Run", output, work, reset);
  edit.addEventListener("click", () => (cell.resetButton.hidden = false));
  cell.resetButton.before(edit);
  source.after(editor.node, cell.bar);
  reset();
}

boxes.forEach(bringToLife);
