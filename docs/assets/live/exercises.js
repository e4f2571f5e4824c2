// "Write it yourself": a starter function, marked by puremlp's `check`.

import { Cell } from "./cell.js";
import { html, pageAddress } from "./dom.js";
import { Editor } from "./editor.js";
import * as python from "./python.js";

/** Browsers can refuse storage. The exercise then works, but forgets. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function bringToLife(box) {
  const form = box.dataset.exercise;
  const key = `puremlp exercise ${form}`;
  const starter = box.querySelector("code").textContent.trimEnd();
  const output = html("div", { class: "example-output" });
  const save = (text) => withStorage((storage) => storage.setItem(key, text));
  const editor = new Editor("Your gradients function", () => cell.run(), save);

  async function work(onPrint) {
    const { rich, ok } = await python.call(
      "check_exercise",
      [editor.text, form, pageAddress("")],
      onPrint,
    );
    return { rich, status: ok ? "Passed." : "Not yet." };
  }

  function reset() {
    if (editor.text !== starter && !confirm("Replace your code with the starter?")) return;
    editor.text = starter;
    output.replaceChildren();
    withStorage((storage) => storage.removeItem(key));
  }

  const cell = new Cell("Check", output, work, reset);
  editor.text = withStorage((storage) => storage.getItem(key)) ?? starter;
  box.replaceChildren(editor.node, cell.bar, output);
}

document.querySelectorAll("[data-exercise]").forEach(bringToLife);
