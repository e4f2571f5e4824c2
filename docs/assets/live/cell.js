// What examples and exercises share: Run, Stop and Reset, a status line, and the output.

import { button, html } from "./dom.js";
import * as python from "./python.js";

let running = null; // one Python runs one cell at a time

export class Cell {
  /** `work(onPrint)` calls Python, and gives {rich, error, status}, any of which may be absent. */
  constructor(verb, output, work, onReset) {
    Object.assign(this, { output, work });
    this.runButton = button(verb, () => this.run(), { class: "live-run" });
    this.stopButton = button("Stop", () => python.stop(), { hidden: "" });
    this.resetButton = button("Reset", async () => {
      if (running === this) await this.#halt();
      this.status.textContent = "";
      onReset();
    });
    this.status = html("span", { role: "status" });
    const buttons = [this.runButton, this.stopButton, this.resetButton];
    this.bar = html("div", { class: "live-bar" }, ...buttons, this.status);
  }

  async run() {
    while (running) await running.#halt();
    running = this;
    this.finished = this.#run();
  }

  #halt() {
    python.stop();
    return this.finished;
  }

  async #run() {
    const text = html("pre", { class: "example-text", tabindex: 0 });
    const print = (piece) => text.append(piece);
    this.#setBusy(true);
    try {
      this.status.textContent = python.LOADING;
      await python.start();
      this.status.textContent = "Running…";
      this.output.classList.add("live-output");
      this.output.replaceChildren(text);
      const { rich, error, status } = await this.work(print);
      if (rich) this.output.append(richOutput(rich));
      if (error) this.#showError(error);
      this.status.textContent = status ?? (error ? "Ended with an error." : "Done.");
    } catch (error) {
      const stopped = error instanceof python.Stopped;
      if (!stopped) this.#showError(error.message);
      this.status.textContent = stopped ? "Stopped." : "Ended with an error.";
    }
    text.normalize();
    this.#setBusy(false);
    running = null;
  }

  #showError(message) {
    this.output.append(html("pre", { class: "example-error" }, message.trimEnd()));
  }

  #setBusy(busy) {
    const [hide, show] = busy
      ? [this.runButton, this.stopButton]
      : [this.stopButton, this.runButton];
    show.hidden = false;
    if (document.activeElement === hide) show.focus();
    hide.hidden = true;
    this.bar.classList.toggle("live-busy", busy);
  }
}

/** Only puremlp's own pictures and reports arrive as markup, and they escape what they show. */
export function richOutput(markup) {
  return Object.assign(html("div", { class: "example-rich" }), { innerHTML: markup });
}
