// Keeps the worker's run in step with the controls, and holds what it last reported.

import * as python from "../python.js";

const FRAME = 30; // ms that a frame lasts at least, so that learning can be watched
const CHAIN = 200; // ms between updates of the chain rule while playing
const DIAGNOSIS = 1000;

const ask = (...words) => python.call("ask_run", words);
const nextFrame = () =>
  new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), FRAME - 8));

export class Trainer {
  playing = false;
  choices = null;
  scene = null;
  frame = null;
  history = [];
  findings = [];
  chain = null;
  message = "";
  #plane = [];
  #jobs = [];
  #busy = false;
  #asked = { chain: 0, findings: 0 };

  /** `focusOf(scene)` gives the chosen {edges, point, weight}; `onChange` hears of each frame. */
  constructor(focusOf, onChange) {
    Object.assign(this, { focusOf, onChange });
  }

  /** Begin again from new weights. Restarts that pile up count as one. */
  restart(choices) {
    this.choices = choices;
    this.#jobs = [];
    this.#enqueue(async () => {
      this.scene = null; // and so it stays, if these choices are refused
      const scene = await python.call("start", [choices, this.#plane]);
      Object.assign(this, { scene, history: [], findings: [], message: "" });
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
    this.#enqueue(async () => (this.scene &&= await ask("look", features)));
  }

  edit(weight, value) {
    this.#enqueue(async () => {
      await ask("edit", weight, value);
      this.message = "";
    });
  }

  /** Show a message once the work that is waiting has been done. */
  tell(message) {
    this.#enqueue(() => (this.message = message));
  }

  refresh() {
    this.#enqueue(() => {});
  }

  /** The text of "script" or "saved_model". */
  async text(name) {
    if (!this.scene) throw new Error(this.message || "There is no run to save yet.");
    return ask(name);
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
    if (!this.scene) return;
    const { history, halted } = await ask("train", most);
    this.history.push(...history);
    if (halted) throw new Error(halted);
  }

  async #observe() {
    const { scene } = this;
    const { edges, point, weight } = this.focusOf(scene);
    const [frame, chain, findings] = await Promise.all([
      ask("frame", edges, point),
      this.#isDue("chain", CHAIN)
        ? ask("follow", weight, point).catch((error) => error)
        : this.chain,
      this.#isDue("findings", DIAGNOSIS) ? ask("findings") : this.findings,
    ]);
    Object.assign(this, { chain, findings, frame: { ...frame, scene, edges, point, weight } });
  }

  #isDue(what, interval) {
    const isDue =
      !this.playing || !this.history.length || performance.now() > this.#asked[what] + interval;
    if (isDue) this.#asked[what] = performance.now();
    return isDue;
  }
}
