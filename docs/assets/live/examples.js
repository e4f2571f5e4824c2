// Lets a page's examples be edited and run in place.

import { Cell } from "./cell.js";
import { button } from "./dom.js";
import { Editor } from "./editor.js";
import { codeOf, lastRun, runInPlace } from "./notebook.js";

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
