// What examples and exercises share: Run, Stop and Reset, a status line, and the output.

import { button, download, html, write } from "./dom.js";
import * as python from "./python.js";

const CHANGED = "The code has changed since this output.";

let running = null; // one Python runs one cell at a time

export class Cell {
  #verdict = "";
  #judged = null; // the code that the verdict and the output are about

  /**
   * `work(text, onPrint)` calls Python, and gives {printed, rich, error, files, status}, all
   * optional. `printed` is all that it printed, escaped, with links to the lessons that it names.
   */
  constructor(verb, editor, output, work, onReset) {
    Object.assign(this, { editor, output, work });
    this.runButton = button(verb, () => this.run(), { class: "live-run" });
    this.stopButton = button("Stop", () => python.stop(), { hidden: "" });
    this.resetButton = button("Reset", async () => {
      if (running === this) await this.#halt();
      onReset();
    });
    this.status = html("span", { role: "status" });
    // Stop comes last, so that the second half of a double click never lands on a new button.
    const buttons = [this.runButton, this.resetButton, this.stopButton];
    this.bar = html("div", { class: "live-bar" }, ...buttons, this.status);
    editor.addEventListener("run", () => this.run());
    editor.addEventListener("change", () => running !== this && this.#showVerdict());
  }

  async run() {
    if (running === this && this.#judged === this.editor.text) return;
    while (running) await running.#halt();
    running = this;
    this.finished = this.#run();
  }

  /** Show `nodes` as the output of the code `text`, with no verdict. With neither, show nothing. */
  showOutput(text = null, ...nodes) {
    this.output.classList.remove("live-output");
    this.output.replaceChildren(...nodes);
    [this.#judged, this.#verdict] = [text, ""];
    this.#showVerdict();
  }

  #showVerdict() {
    const stale = this.#judged !== null && this.#judged !== this.editor.text;
    write(this.status, stale ? CHANGED : this.#verdict);
    this.output.classList.toggle("live-stale", stale);
  }

  #halt() {
    python.stop();
    return this.finished;
  }

  async #run() {
    const printed = html("pre", { class: "example-text", tabindex: 0 });
    this.#judged = this.editor.text;
    this.#setBusy(true);
    try {
      this.status.textContent = python.LOADING;
      await python.start();
      this.status.textContent = "Running…";
      this.output.classList.add("live-output");
      this.output.replaceChildren(printed);
      this.output.classList.remove("live-stale");
      const result = await this.work(this.#judged, (piece) => printed.append(piece));
      if (result.printed) printed.innerHTML = result.printed;
      this.output.append(...shown(result));
      this.#verdict = result.status ?? (result.error ? "Ended with an error." : "Done.");
    } catch (error) {
      this.#verdict = this.#showEnd(error);
    }
    printed.normalize();
    this.#setBusy(false);
    running = null;
    this.#showVerdict();
  }

  /** Show why Python gave no result, and return the verdict. */
  #showEnd(error) {
    if (error instanceof python.Stopped) return "Stopped.";
    if (error instanceof python.NotLoaded) {
      this.output.replaceChildren(loadFailure(error, () => this.run()));
      return "Not run.";
    }
    this.output.append(...shown({ error: error.message }));
    return "Ended with an error.";
  }

  #setBusy(busy) {
    if (document.activeElement === this.stopButton) this.runButton.focus();
    this.stopButton.hidden = !busy;
    this.runButton.setAttribute("aria-disabled", busy);
    this.bar.classList.toggle("live-busy", busy);
  }
}

/** The notice for a NotLoaded error. It goes away when its button calls `retry`. */
export function loadFailure(error, retry) {
  const again = button("Try again", () => {
    notice.remove();
    retry();
  });
  const notice = html("p", { class: "live-failure", role: "alert" }, error.message, " ", again);
  return notice;
}

/** The nodes for a result: its picture or report, its error, and the files that it wrote. */
export function* shown({ rich, error, files = {} }) {
  // Only puremlp's own pictures and reports arrive as markup, and they escape what they show.
  if (rich) yield Object.assign(html("div", { class: "example-rich" }), { innerHTML: rich });
  if (error) yield html("pre", { class: "example-error" }, error);
  const buttons = Object.entries(files).map(([name, bytes]) =>
    button(`Download ${name}`, () => download(name, bytes)),
  );
  if (buttons.length) yield html("div", { class: "live-files" }, ...buttons);
}
