// A figure with sliders: each move runs the figure's Python again.

import { loadFailure, shown } from "./cell.js";
import { html, write } from "./dom.js";
import { runInPlace } from "./notebook.js";
import * as python from "./python.js";

const INVITATION = "Move a slider, and Python draws the picture again.";

/** The value as Python is to read it: a float if the step has decimals, and otherwise an int. */
const literal = ({ valueAsNumber, step }) => valueAsNumber.toFixed(step.split(".")[1]?.length ?? 0);

function bringToLife(box) {
  const inputs = [...box.querySelectorAll("input")];
  const output = box.parentNode.querySelector(".figure-output");
  const status = html("span", { role: "status" }, INVITATION);
  const source = () =>
    inputs.map((input) => `${input.name} = ${literal(input)}\n`).join("") + box.dataset.sliders;
  let drawing = false;
  let failure = null;

  /** While `message` shows, the picture is not that of the sliders. */
  function setBehind(message, busy = false) {
    write(status, message || INVITATION);
    output.classList.toggle("live-stale", Boolean(message));
    box.classList.toggle("live-busy", busy);
  }

  async function draw(code) {
    let printed = "";
    const slow = setTimeout(setBehind, 400, "Drawing…", true);
    const running = runInPlace(box, code, (piece) => (printed += piece));
    const { rich, error } = await running.finally(() => clearTimeout(slow));
    const text = printed ? [html("pre", { class: "example-text" }, printed.trimEnd())] : [];
    output.replaceChildren(...text, ...shown({ rich, error }));
  }

  /** Moves that come while Python draws are not queued: only the latest is drawn next. */
  async function catchUp() {
    drawing = true;
    failure?.remove();
    try {
      if (!python.isReady()) setBehind(python.LOADING, true);
      await python.start();
      for (let drawn = null; drawn !== source(); ) await draw((drawn = source()));
      setBehind("");
    } catch (error) {
      const notLoaded = error instanceof python.NotLoaded;
      if (notLoaded) box.after((failure = loadFailure(error, catchUp)));
      setBehind(notLoaded ? "Not drawn." : `${error.message || "Stopped."} Move a slider again.`);
    }
    drawing = false;
  }

  for (const input of inputs) {
    input.disabled = false;
    input.addEventListener("input", () => {
      write(input.nextSibling, literal(input));
      if (!drawing) catchUp();
    });
  }
  box.append(status);
}

document.querySelectorAll("[data-sliders]").forEach(bringToLife);
