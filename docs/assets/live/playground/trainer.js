// Keeps the worker's run in step with the controls, and holds what it last reported.

import * as python from "../python.js";

const FRAME = 30; // ms that a frame lasts at least, so that learning can be watched

const nextFrame = () =>
  new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), FRAME - 8));

export class Trainer {
  playing = false;
  choices = null;
  scene = null;
  frame = null;
  history = [];
  message = "";
  edited = false; // whether a weight of this run was set by hand
  trying = false; // whether a cure is being looked for
  advice = ""; // what came of that
  #refusal = ""; // why there is no run
  #plane = [];
  #jobs = [];
  #busy = false;

  /** `focusOf(scene)` gives the chosen {edges, point, weight}; `onChange` hears of each frame. */
  constructor(focusOf, onChange) {
    Object.assign(this, { focusOf, onChange });
  }

  /** Begin again from new weights. Restarts that pile up count as one. */
  restart(choices) {
    Object.assign(this, { choices, edited: false, trying: false, advice: "" });
    this.#jobs = [];
    this.#enqueue(async () => {
      this.scene = null; // and so it stays, if these choices are refused
      try {
        const scene = await python.call("start", [choices, this.#plane]);
        Object.assign(this, { scene, history: [], message: "" });
      } catch (error) {
        this.message = this.#refusal = error.message;
      }
    });
  }

  play(playing) {
    this.playing = playing;
    if (this.scene) this.message = "";
    this.refresh();
  }

  step() {
    this.playing = false;
    this.#enqueue(() => this.#train(1));
  }

  /** Draw along these features, for as long as the data has them. */
  look(features) {
    this.#plane = features;
    this.#enqueue(async () => (this.scene = await this.#ask("look", features)));
  }

  edit(weight, value) {
    this.#enqueue(async () => {
      await this.#ask("edit", weight, value);
      Object.assign(this, { edited: true, message: "" });
    });
  }

  /** Look for a finding's cure. `apply` gets the settings that helped, unless the run is over. */
  cure(name, apply) {
    const { choices } = this;
    Object.assign(this, { playing: false, trying: true });
    this.#enqueue(async () => {
      const { words, change } = await this.#ask("cure", name).catch((error) => ({
        words: error.message,
      }));
      if (choices !== this.choices) return;
      if (change) apply(change);
      Object.assign(this, { trying: false, advice: words });
    });
    this.onChange();
  }

  /** Show a message once the work that is waiting has been done. */
  tell(message) {
    this.#enqueue(() => (this.message = message));
  }

  refresh() {
    this.#enqueue(() => {});
  }

  /** Pass on the text of "script" or "saved_model", once the steps that are waiting are taken. */
  save(what, onText) {
    this.#enqueue(async () => onText(await this.#ask(what)));
  }

  async #ask(...words) {
    if (!this.scene) throw new Error(this.#refusal);
    return python.call("ask_run", words);
  }

  #enqueue(job) {
    this.#jobs.push(job);
    if (!this.#busy) this.#work();
  }

  async #work() {
    this.#busy = true;
    while (this.#jobs.length || this.playing) {
      const paced = nextFrame();
      // One epoch a frame while the picture changes most, and more as it settles.
      const job =
        this.#jobs.shift() ?? (() => this.#train(1 + Math.floor(this.history.length / 100)));
      await this.#attempt(job);
      if (this.scene) await this.#attempt(() => this.#observe());
      else Object.assign(this, { frame: null, playing: false });
      setTimeout(this.onChange); // draws while the worker is on its next epoch
      if (this.playing) await paced;
    }
    this.#busy = false;
  }

  async #attempt(job) {
    try {
      await job();
    } catch (error) {
      Object.assign(this, { message: error.message, playing: false });
    }
  }

  async #train(most) {
    const { history, halted } = await this.#ask("train", most);
    this.history.push(...history);
    if (halted) throw new Error(halted);
  }

  /** All that a frame shows is measured together, on the network as it stands. */
  async #observe() {
    const { scene, history } = this;
    const { edges, point, weight } = this.focusOf(scene);
    const [frame, chain, diagnosis] = await Promise.all([
      this.#ask("frame", edges, point),
      this.#ask("follow", weight, point).catch((error) => error),
      this.#ask("diagnosis"),
    ]);
    if (history.length) history[history.length - 1] = frame.now; // an edit changes it
    this.frame = { ...frame, scene, history, chain, diagnosis, edges, point, weight };
  }
}
