// A small editor for Python: a text area with line numbers and indentation. Long lines wrap.

import { html } from "./dom.js";

const INDENT = "    ";
const HINT = "Ctrl+Enter runs. Tab indents; Esc, then Tab, moves on.";

/** Its events are "change", whether the text was typed or set, and "run". */
export class Editor extends EventTarget {
  #tabLeaves = true; // until something is typed, so that Tab alone passes through the page

  constructor(label) {
    super();
    const plain = { spellcheck: false, autocapitalize: "off", autocorrect: "off", rows: 1 };
    this.area = html("textarea", { "aria-label": label, "aria-description": HINT, ...plain });
    this.numbers = html("div", { class: "live-numbers", "aria-hidden": true });
    const hint = html("small", { "aria-hidden": true }, HINT);
    this.node = html("div", { class: "live-editor" }, this.numbers, this.area, hint);
    this.area.addEventListener("input", () => this.#changed());
    this.area.addEventListener("pointerdown", () => (this.#tabLeaves = false));
    this.area.addEventListener("blur", () => (this.#tabLeaves = true));
    this.area.addEventListener("keydown", (event) => this.#press(event));
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    this.area.value = text;
    this.#changed();
  }

  #changed() {
    // An unseen copy of each line wraps as the real one does. It places the number, and sets the height.
    const copies = this.text.split("\n").map((line) => html("div", { "data-line": line }));
    this.numbers.replaceChildren(...copies);
    this.dispatchEvent(new Event("change"));
  }

  #press(event) {
    const { key, ctrlKey, metaKey, shiftKey } = event;
    if (key !== "Tab" && key !== "Shift") this.#tabLeaves = key === "Escape";
    if (key === "Enter" && (ctrlKey || metaKey)) this.dispatchEvent(new Event("run"));
    else if (key === "Enter") this.#breakLine();
    else if (key === "Tab" && !this.#tabLeaves) this.#indent(shiftKey);
    else return;
    event.preventDefault();
  }

  #lineStart() {
    return this.text.slice(0, this.area.selectionStart).lastIndexOf("\n") + 1;
  }

  #breakLine() {
    const line = this.text.slice(this.#lineStart(), this.area.selectionStart);
    type(`\n${line.match(/^ */)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  }

  #indent(outward) {
    const { selectionStart, selectionEnd } = this.area;
    if (selectionStart === selectionEnd && !outward) {
      type(INDENT);
      return;
    }
    const start = this.#lineStart();
    const lines = this.text.slice(start, selectionEnd);
    const moved = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (moved === lines) return;
    this.area.setSelectionRange(start, selectionEnd);
    type(moved);
    if (selectionStart < selectionEnd) this.area.setSelectionRange(start, start + moved.length);
  }
}

// Deprecated, but still the only way to change a text area that Undo can take back.
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
