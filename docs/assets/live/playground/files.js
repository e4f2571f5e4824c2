// The student's own files. Each keeps its button, and its own answers on how to read it.

import { html, write } from "../dom.js";
import * as python from "../python.js";

const LARGEST_FILE = 10_000_000;
const SELECTS = ["label", "task", "header", "decimal", "encoding"];
const LISTS = ["drop", "keep", "one_hot"]; // of columns, as checkboxes

/** The controls that stand for options of `read_csv`. */
export const READING = [...SELECTS, ...LISTS, "missing"];

const isSame = (a, b) => a.length === b.length && a.every((byte, n) => byte === b[n]);

export class Files {
  #files = new Map(); // {name, content, columns, reading}, by its radio button

  constructor(form) {
    Object.assign(this, { form, controls: form.elements });
  }

  get #chosen() {
    return this.#files.get(this.form.querySelector("[name=data]:checked"));
  }

  /** The chosen file, as Python takes it. */
  read() {
    const { name, content, reading } = this.#chosen;
    return { file: name, content, ...reading };
  }

  /** Add a file and choose it. One that no control could make readable is refused. */
  async open(upload) {
    if (upload.size > LARGEST_FILE) {
      const limit = `${LARGEST_FILE / 1e6} MB`;
      throw new Error(`The playground takes files of up to ${limit}. Try fewer of the rows.`);
    }
    const { name } = upload;
    const content = new Uint8Array(await upload.arrayBuffer());
    const columns = await python.call("columns_of", [name, content, {}]);
    const namesakes = [...this.#files].filter(([, file]) => file.name === name);
    let [radio] = namesakes.find(([, file]) => isSame(file.content, content)) ?? [];
    if (!radio) {
      radio = this.#addButton(namesakes.length ? `${name} (${namesakes.length + 1})` : name);
      this.#files.set(radio, { name, content, columns, reading: {} });
    }
    radio.checked = true;
  }

  /** Set the controls to the chosen file's answers, if a file is chosen. */
  show() {
    if (!this.#chosen) return;
    const { columns, reading } = this.#chosen;
    const { label, missing } = this.controls;
    const options = columns.map((name) => html("option", { value: name }, name));
    label.replaceChildren(label.options[0], ...options);
    for (const name of SELECTS) this.controls[name].value = reading[name] ?? "";
    missing.value = reading.missing?.join("; ") ?? "";
    for (const name of LISTS) {
      const choices = columns.map((column) => {
        const box = html("input", { type: "checkbox", name, value: column });
        box.checked = Boolean(reading[name]?.includes(column));
        return html("label", { title: column }, box, column);
      });
      this.form.querySelector(`[data-list=${name}] div`).replaceChildren(...choices);
    }
    this.#countTicks();
  }

  /** Take the answers from the controls, after the one with this name has changed. */
  async update(name) {
    const file = this.#chosen;
    const values = new FormData(this.form);
    const [label, task, header, decimal, encoding] = SELECTS.map((key) => values.get(key) || null);
    const marks = values.get("missing").split(";");
    const cells = {
      task,
      decimal,
      ...(header && { header: header === "true" }),
      ...(encoding && { encoding }),
      missing: marks.map((mark) => mark.trim()).filter(Boolean),
    };
    const lists = Object.fromEntries(LISTS.map((key) => [key, values.getAll(key)]));
    file.reading = { ...cells, label, ...lists };
    this.#countTicks();
    if (name !== "header" && name !== "encoding") return;

    // These two can rename the columns. Were the file refused now, the run would say why.
    const asked = python.call("columns_of", [file.name, file.content, cells]);
    file.columns = await asked.catch(() => []);
    const exists = (column) => file.columns.includes(column);
    if (!exists(file.reading.label)) file.reading.label = null;
    for (const key of LISTS) file.reading[key] = file.reading[key].filter(exists);
    this.show();
  }

  /** Unfold the controls on how to read a file, if this message names one of them. */
  reveal(message) {
    const how = this.form.querySelector(".how");
    const names = [...how.querySelectorAll("label[for], [data-list] summary")];
    how.open ||= names.some(({ firstChild }) => message.includes(`“${firstChild.data.trim()}`));
  }

  #countTicks() {
    for (const list of this.form.querySelectorAll("[data-list]")) {
      const count = list.querySelectorAll(":checked").length;
      write(list.querySelector("summary span"), count ? `(${count})` : "");
    }
  }

  #addButton(text) {
    const radio = html("input", { type: "radio", name: "data", value: "file" });
    const label = html("label", { class: "wide", title: text }, radio, html("span", {}, text));
    this.form.querySelector(".sets").append(label);
    return radio;
  }
}
