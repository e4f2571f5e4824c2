// "Write it yourself": a starter function, marked by puremlp's `check`.

import { Cell } from "./cell.js";
import { html, pageAddress } from "./dom.js";
import { Editor } from "./editor.js";
import * as python from "./python.js";
import { Saved } from "./saved.js";

function bringToLife(box) {
  const form = box.dataset.exercise;
  const starter = box.querySelector("code").textContent.trimEnd();
  const output = html("div", { class: "example-output" });
  const editor = new Editor("Your gradients function");
  const cell = new Cell("Check", editor, output, work, reset);

  async function work(text, onPrint) {
    const { rich, ok } = await python.call(
      "check_exercise",
      [text, form, pageAddress("")],
      onPrint,
    );
    return { rich, status: ok ? "Passed." : "Not yet." };
  }

  function reset() {
    if (editor.text !== starter && !confirm("Replace your code with the starter?")) return;
    editor.text = starter;
    cell.showOutput();
  }

  new Saved(`exercise ${form}`).bind(editor, starter);
  box.replaceChildren(editor.node, cell.bar, output);
}

document.querySelectorAll("[data-exercise]").forEach(bringToLife);
