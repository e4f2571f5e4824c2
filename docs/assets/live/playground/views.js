// Draws everything that the trainer last reported.

import { html, svg, write } from "../dom.js";
import { clipped, css, readTheme, short } from "./canvas.js";
import { ChainView, weightOptions } from "./chain.js";
import { drawCurves } from "./curves.js";
import { drawFindings } from "./findings.js";
import { drawLayerControls } from "./layers.js";
import { NetworkView, valueOf } from "./network.js";
import { Plane } from "./plane.js";
import { WeightBox } from "./weight.js";

const ROWS = ["", "held_out_"]; // before "loss" or "score", in the names of an epoch's figures

export class Views {
  #laidOut = null; // the scene that the network and the lists were last made for
  #unit = null;

  /** `actions` holds pick, choose, reshape and cure. */
  constructor(form, trainer, palette, actions) {
    Object.assign(this, { form, trainer, palette, actions, controls: form.elements });
    this.plane = new Plane(this.#part("plane"), actions.pick);
    this.chain = new ChainView(this.#part("steps"), this.#part("verdict"), this.controls.more);
    this.weightBox = new WeightBox(this.controls.value);
    this.network = new NetworkView(this.#part("network"), actions.choose, (unit) => {
      this.#unit = unit;
      if (!trainer.playing) this.draw();
    });
    for (const name of ["positive", "negative"]) form.style.setProperty(`--${name}`, palette[name]);
    for (const pen of form.querySelectorAll("[data-pen]"))
      pen.replaceChildren(this.#mark(Number(pen.dataset.pen)));
  }

  /** Call this first, and whenever the size or the colours change. */
  restyle() {
    this.theme = readTheme(this.form, this.palette);
    this.#laidOut = null;
    this.draw();
  }

  draw() {
    const { theme, trainer } = this;
    const { frame } = trainer;
    this.form.classList.toggle("empty", !frame);
    this.controls.epoch.value = frame?.now.number ?? 0;
    if (!frame) return;
    if (frame.scene !== this.#laidOut) this.#layOut(frame.scene);

    write(this.#part("title"), this.#unit ? this.#unit.name : "Prediction");
    this.plane.draw({ frame, theme, unit: this.#unit });
    this.network.draw(frame, theme);
    this.#drawHistory(frame);
    drawFindings(this.#part("findings"), trainer, this.actions.cure);
    this.chain.draw(frame.chain);
    this.weightBox.show(valueOf(frame.layers, frame.weight));
  }

  /** Fill the lists that depend on the scene, keeping the choices that still exist. */
  offer(scene) {
    const { weight, point, across, up } = this.controls;
    const chosen = weight.value;
    weight.replaceChildren(...weightOptions(scene));
    weight.value = chosen;
    const lastHidden = Math.max(0, scene.sizes.length - 3);
    weight.value ||= weight.children[lastHidden].lastChild.previousSibling.value; // the last is a bias
    point.max = scene.points.length - 1;
    [across, up].forEach((select, n) => {
      select.replaceChildren(
        ...scene.features.map((name) => html("option", { value: name }, name)),
      );
      select.value = scene.plane[n] ?? scene.plane[0];
    });
  }

  #layOut(scene) {
    this.#laidOut = scene;
    this.#unit = null;
    const places = this.network.build(scene);
    drawLayerControls(
      this.#part("layers"),
      this.#part("units"),
      scene,
      places,
      this.actions.reshape,
    );
    const key = (mark, text) => html("span", { title: text }, mark, clipped(text, 16));
    const classes = scene.classes.map((name, k) => key(this.#mark(k), name));
    const shaded = !classes.length && !scene.curve;
    const scale = shaded
      ? [key(this.#mark(0, this.theme.negative), "low"), key(this.#mark(0), "high")]
      : [];
    const heldOut = scene.points.at(-1)[3]
      ? [key(this.#mark(shaded ? 1 : 0, null), "held out")]
      : [];
    this.#part("legend").replaceChildren(...classes, ...scale, ...heldOut);
    this.#part("notes").replaceChildren(...scene.notes.map((note) => html("p", {}, note)));
    this.#part("score-name").textContent = classes.length ? "Accuracy" : "R²";
  }

  #drawHistory({ history, now, scene }) {
    const classifies = scene.classes.length > 0;
    const asText = {
      loss: (loss) => (loss < 1000 ? loss.toFixed(3) : short(loss, 2)),
      score: (score) => (classifies ? `${(100 * score).toFixed(1)}%` : short(score)),
    };
    for (const measure of ["loss", "score"]) {
      const series = ROWS.map((rows) =>
        history.map((epoch) => epoch[rows + measure]).filter(Number.isFinite),
      );
      const most = measure === "loss" ? series.flat().reduce((a, b) => Math.max(a, b), 0) || 1 : 1;
      drawCurves(this.#part(measure), series, most, this.theme);
      for (const rows of ROWS) {
        const known = Number.isFinite(now[`${rows}loss`]); // after an overflow, no score means much
        const text = known ? asText[measure](now[rows + measure]) : "–";
        this.controls[`${rows}${measure}_now`].value = text;
      }
    }
  }

  /** The mark of class k. With a null colour it is hollow. */
  #mark(k, colour) {
    const { colours, shapes } = this.palette;
    const fill = colour ? css(colour) : colours[k % colours.length];
    const paint =
      colour === null ? { fill: "none", stroke: "currentColor", "stroke-width": 1.3 } : { fill };
    const shape = svg("path", { d: shapes[k % shapes.length], ...paint });
    return svg("svg", { class: "mark", viewBox: "-5 -5 10 10", "aria-hidden": true }, shape);
  }

  #part(name) {
    return this.form.querySelector(`[data-part=${name}]`);
  }
}
