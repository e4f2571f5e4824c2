// The pad: collects strokes from a finger, a mouse or the keyboard, and shows them.

import { set } from "../dom.js";

const SIDE = 140; // as PAD in python/draw.py
const KEY_STEP = 10;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYBOARD = "keyboard";

const onPad = (point) => point.map((place) => Math.min(Math.max(place, 0), SIDE - 1));

export class Pad {
  strokes = [];
  earlier = []; // the strokes before each change, for Undo
  holder = null; // while the pen is down: a pointer's id, or KEYBOARD
  cursor = [SIDE / 2, SIDE / 2];

  /** `changed()` is called after each change of the drawing, and `tell(text)` after each key. */
  constructor(node, changed, tell) {
    Object.assign(this, { node, changed, tell });
    node.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      node.setPointerCapture(event.pointerId);
      this.press(event.pointerId, this.placeOf(event));
    });
    node.addEventListener("pointermove", (event) => {
      if (this.holder === event.pointerId) this.drag(this.placeOf(event));
    });
    node.addEventListener("lostpointercapture", (event) => this.lift(event.pointerId));
    node.addEventListener("keydown", (event) => this.key(event));
    node.addEventListener("blur", () => this.lift(KEYBOARD));
    this.show();
  }

  placeOf({ clientX, clientY }) {
    const { left, top, width, height } = this.node.getBoundingClientRect();
    return onPad([((clientX - left) / width) * SIDE, ((clientY - top) / height) * SIDE]);
  }

  press(holder, point) {
    this.replace([...this.strokes, [point]], holder);
  }

  drag(point) {
    this.strokes.at(-1).push(point);
    this.update();
  }

  lift(holder) {
    if (this.holder !== holder) return;
    this.holder = null;
    this.update();
  }

  replace(strokes, holder = null) {
    this.earlier.push(this.strokes);
    Object.assign(this, { strokes, holder });
    this.update();
  }

  clear() {
    if (this.strokes.length) this.replace([]);
  }

  undo() {
    if (!this.earlier.length) return;
    Object.assign(this, { strokes: this.earlier.pop(), holder: null });
    this.update();
  }

  key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      this.cursor = onPad(this.cursor.map((place, n) => place + KEY_STEP * ARROWS[event.key][n]));
      if (this.holder === KEYBOARD) this.drag(this.cursor);
      else this.show();
    } else if (event.key !== " " && event.key !== "Enter") return;
    else if (this.holder === KEYBOARD) this.lift(KEYBOARD);
    else this.press(KEYBOARD, this.cursor);
    event.preventDefault();
    const [across, down] = this.cursor.map((place) => Math.round(place / KEY_STEP));
    this.tell(`Pen ${this.holder === KEYBOARD ? "down" : "up"}, ${across} across, ${down} down`);
  }

  update() {
    this.show();
    this.changed();
  }

  show() {
    // Each stroke repeats its first point, so that a lone point shows as a dot.
    const d = this.strokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");
    set(this.node.querySelector(".ink"), { d });
    set(this.node.querySelector(".cursor"), { cx: this.cursor[0], cy: this.cursor[1] });
    this.node.classList.toggle("down", this.holder === KEYBOARD);
    this.node.classList.toggle("blank", !this.strokes.length);
  }
}
