// The data panel: the sets' buttons, the student's own file, and points placed by hand.

import { html } from "../dom.js";
import * as python from "../python.js";
import { drawMark, prepare, scale } from "./canvas.js";

const LARGEST_FILE = 10_000_000;

export class DataPanel {
  #placed = [];
  #file = "";

  /** `onChange` hears of new data, and `onProblem` of a file that cannot be used. */
  constructor(form, onChange, onProblem) {
    Object.assign(this, { form, onChange, controls: form.elements });
    const { upload, undo } = this.controls;
    upload.addEventListener("change", () => {
      const [file] = upload.files;
      if (file) this.#load(file).catch((error) => onProblem(error.message));
      upload.value = "";
    });
    this.controls.open.addEventListener("click", () => upload.click());
    undo.addEventListener("click", () => {
      if (this.#placed.pop()) onChange();
    });
  }

  /** The choices that stay out of the address. */
  read() {
    const { label, task } = this.controls;
    if (this.controls.data.value !== "file") return { placed: this.#placed };
    return { file: this.#file, label: label.value || undefined, task: task.value || undefined };
  }

  /** Start afresh on the set that is now chosen. */
  clear() {
    this.#placed = [];
    this.controls.pen.value = this.controls.data.value === "blank" ? "0" : "";
  }

  /** Place a point if a class is chosen to place. Says whether it did. */
  place(x, y) {
    const { value } = this.controls.pen;
    if (!value) return false;
    this.#placed.push([...[x, y].map((place) => Number(place.toFixed(3))), Number(value)]);
    this.onChange();
    return true;
  }

  /** Show only the controls that apply to the chosen set. */
  showControls() {
    const { data, noise, held_out: heldOut, undo } = this.controls;
    for (const node of this.form.querySelectorAll("[data-for], [data-not-for]")) {
      const { for: only, notFor } = node.dataset;
      node.hidden = only ? only !== data.value : notFor.split(" ").includes(data.value);
    }
    noise.previousElementSibling.value = Number(noise.value).toFixed(2);
    heldOut.previousElementSibling.value = `${Math.round(100 * heldOut.value)}%`;
    undo.disabled = !this.#placed.length;
  }

  drawPreviews(previews, theme) {
    for (const [name, [X, y]] of Object.entries(previews)) {
      const { context, width, height } = prepare(
        this.form.querySelector(`[value=${name}] + canvas`),
      );
      const isCurve = X[0].length === 1;
      const toX = scale(
        ...(isCurve ? [-3.8, 3.8] : [-1.7, 1.7]),
        (width - height) / 2,
        (width + height) / 2,
      );
      const toY = scale(-1.7, 1.7, height, 0);
      X.forEach(([across, up], n) => {
        const colour = theme.colourOf(isCurve ? 0 : y[n]);
        drawMark(
          context,
          theme.shapeOf(0),
          toX(across),
          toY(up ?? y[n]),
          height / 170,
          colour,
          colour,
          1,
        );
      });
    }
  }

  async #load(file) {
    if (file.size > LARGEST_FILE) {
      throw new Error(
        `The playground takes files of up to ${LARGEST_FILE / 1e6} MB. \`puremlp train\` takes larger ones.`,
      );
    }
    this.form.setAttribute("aria-busy", true);
    const columns = await python.call("keep_file", [
      file.name,
      new Uint8Array(await file.arrayBuffer()),
    ]);
    const { data, label, task } = this.controls;
    this.#file = file.name;
    const options = columns.map((name) => html("option", { value: name }, name));
    label.replaceChildren(label.options[0], ...options);
    label.value = task.value = "";
    const choice = this.form.querySelector(".own-file");
    choice.hidden = false;
    choice.querySelector("span").textContent = file.name;
    data.value = "file";
    this.clear();
    this.onChange();
    label.focus();
  }
}
