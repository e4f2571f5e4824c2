// The data panel: the sets' buttons, the student's own file, and points placed by hand.

import { drawMark, prepare, scale } from "./canvas.js";
import { Files } from "./files.js";
import { Points } from "./points.js";

export class DataPanel {
  #points = new Map(); // by the name of their set

  constructor(form) {
    Object.assign(this, { form, controls: form.elements, files: new Files(form) });
  }

  get isFile() {
    return this.controls.data.value === "file";
  }

  get takesPoints() {
    return this.#applies(this.form.querySelector(".pens"));
  }

  /** The points that were placed on the chosen set. */
  get points() {
    const set = this.controls.data.value;
    if (!this.#points.has(set)) this.#points.set(set, new Points(set));
    return this.#points.get(set);
  }

  /** The choices that are not settings. */
  read() {
    return this.isFile ? this.files.read() : { placed: this.points.all };
  }

  /** Call this when another set has been chosen. */
  enter() {
    this.controls.pen.value = this.controls.data.value === "blank" ? "0" : "choose";
    this.files.show();
  }

  /** Place a point if a class is chosen to place. Says whether it did. */
  place(x, y) {
    const { value } = this.controls.pen;
    if (value === "choose") return false;
    this.points.add([Number(x.toFixed(3)), Number(y.toFixed(3)), Number(value)]);
    return true;
  }

  /** Show only the controls that apply to the chosen set. */
  showControls() {
    const { noise, held_out: heldOut, undo, clear } = this.controls;
    for (const node of this.form.querySelectorAll("[data-for], [data-not-for]"))
      node.hidden = !this.#applies(node);
    noise.previousElementSibling.value = Number(noise.value).toFixed(2);
    heldOut.previousElementSibling.value = `${Math.round(100 * heldOut.value)}%`;
    undo.disabled = !this.points.canUndo;
    clear.disabled = !this.points.all.length;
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

  #applies({ dataset: { for: only, notFor } }) {
    const set = this.controls.data.value;
    return only ? only === set : !notFor.split(" ").includes(set);
  }
}
