// Lets a page's examples and commands be edited and run in place.

import { Cell } from "./cell.js";
import { button } from "./dom.js";
import { Editor } from "./editor.js";
import { codeOf, lastRun, runInPlace } from "./notebook.js";
import * as python from "./python.js";
import { Saved } from "./saved.js";

function bringToLife(box) {
  const source = box.querySelector(".example-source");
  const output = box.querySelector(".example-output");
  if (source.hidden) return;
  const [code, builtOutput] = [codeOf(box), [...output.childNodes]];
  const editor = new Editor(`Example ${box.dataset.example}`);
  const cell = new Cell("Run", editor, output, work, reset);
  const edit = button("Edit", () => {
    showEditor(true);
    editor.area.focus();
  });
  let hasRunEdits = false;

  function showEditor(shown) {
    source.hidden = edit.hidden = shown;
    editor.node.hidden = cell.resetButton.hidden = !shown;
  }

  async function work(text, onPrint) {
    cell.resetButton.hidden = false;
    hasRunEdits ||= text !== code;
    const result = await runInPlace(box, text, onPrint);
    lastRun.set(box, text);
    return result;
  }

  function reset() {
    const hadFocus = document.activeElement === cell.resetButton;
    if (hasRunEdits) python.stop(); // they may have changed a module, which only a new Python undoes
    hasRunEdits = false;
    lastRun.delete(box);
    editor.text = code;
    cell.showOutput(code, ...builtOutput);
    showEditor(false);
    if (hadFocus) edit.focus();
  }

  // The code is part of the key, so that an edit never turns up in a rewritten example.
  new Saved(`${location.pathname} ${box.id} ${code}`, "sessionStorage").bind(editor, code);
  cell.showOutput(code, ...builtOutput);
  cell.resetButton.before(edit);
  source.after(editor.node, cell.bar);
  showEditor(editor.text !== code);
}

document.querySelectorAll("[data-example]").forEach(bringToLife);
