// The network: a small map for each unit, and an edge for each weight.
// A weight is [layer, unit, source], counted from 0. A bias has the source null.

import { html, set, svg } from "../dom.js";
import { clipped, css, scale, short } from "./canvas.js";
import { peakOf, shadedImage, strokeCurve } from "./fields.js";

const MAP = 64; // pixels along a side of a unit's map

const same = (a, b) => a.every((index, n) => index === b[n]);

export const valueOf = (layers, [layer, unit, source]) =>
  source === null ? layers[layer].b[unit] : layers[layer].W[unit][source];

export class NetworkView {
  #units = [];
  #edges = [];
  #redraw = null;
  #hovered = null;

  /** `onChoose(weight, event)` hears of a click, and `onPeek(unit)` of the unit under the pointer. */
  constructor(box, onChoose, onPeek) {
    Object.assign(this, { box, onChoose, onPeek });
  }

  /** Lay out a scene's network, and return where each column of units stands. */
  build({ sizes, inputs, shown, classes, label }) {
    const hidden = sizes
      .slice(1, -1)
      .map((units, k) => Array.from({ length: units }, (_, j) => `Layer ${k + 1}, unit ${j}`));
    const columns = [inputs, ...hidden, classes.length ? classes : [label]];
    const { clientWidth: width, clientHeight: height } = this.box;
    const em = parseFloat(getComputedStyle(this.box).fontSize);
    const tallest = Math.max(...columns.map((names) => names.length));
    const margin = (names) =>
      Math.min(0.22 * width, (0.8 + 0.6 * Math.max(...names.map((name) => name.length))) * em);
    const [before, after] = [margin(inputs), margin(columns.at(-1))];
    const pitch = Math.min(height / tallest, 5.4 * em);
    const side = Math.min(
      0.84 * pitch,
      3.9 * em,
      (0.45 * (width - before - after)) / columns.length,
    );
    const toX = scale(0, columns.length - 1, before + side / 2, width - after - side / 2);
    const toY = (column, row) => height / 2 + (row - (columns[column].length - 1) / 2) * pitch;

    this.#hovered = null;
    this.#units = columns.flatMap((names, column) =>
      names.map((name, row) => {
        const label =
          column === 0
            ? nameplate(name, "input", before)
            : column === columns.length - 1 && nameplate(name, "output", after);
        const unit = this.#makeUnit(column, row, name, label);
        const [left, top] = [toX(column) - side / 2, toY(column, row) - side / 2];
        set(unit.node, { style: `left:${left}px;top:${top}px;width:${side}px;height:${side}px` });
        return unit;
      }),
    );
    this.#edges = columns.slice(1).flatMap((names, layer) =>
      names.flatMap((_, unit) =>
        columns[layer].map((_, source) => {
          const spread = ((source + 0.5) / columns[layer].length - 0.5) * 0.5 * side;
          const from = [toX(layer) + side / 2, toY(layer, source)];
          const to = [toX(layer + 1) - side / 2, toY(layer + 1, unit) + spread];
          return this.#makeEdge([layer, unit, layer ? source : shown[source]], from, to);
        }),
      ),
    );
    this.halo = svg("path", { class: "halo" });
    this.chosen = svg("path");
    this.tag = html("span", { class: "tag" });
    const paths = ["line", "target"].map((part) => this.#edges.map((edge) => edge[part]));
    const drawing = svg("svg", { width, height }, ...paths[0], this.halo, this.chosen, ...paths[1]);
    this.box.replaceChildren(drawing, ...this.#units.map(({ node }) => node), this.tag);
    return columns.map((_, column) => toX(column));
  }

  draw(frame, theme) {
    this.#redraw = () => this.draw(frame, theme);
    const { scene, weight } = frame;
    this.tag.hidden = true;
    const em = parseFloat(getComputedStyle(this.box).fontSize);
    const values = this.#edges.map((edge) => valueOf(frame.onEdges, edge.weight));
    const peak = Math.max(frame.edges === "weights" ? 2.5 : 0, ...values.map(Math.abs));
    for (const path of [this.halo, this.chosen]) path.removeAttribute("d");

    this.#edges.forEach((edge, n) => {
      const share = Math.abs(values[n]) / peak || 0;
      const thickness = (0.05 + 0.42 * share) * em;
      const style = { class: values[n] < 0 ? "negative" : "positive", "stroke-width": thickness };
      set(edge.line, { ...style, "stroke-opacity": 0.3 + 0.6 * Math.sqrt(share) });
      if (same(edge.weight, weight)) {
        set(this.chosen, { ...style, d: edge.d });
        set(this.halo, { d: edge.d, "stroke-width": thickness + 0.6 * em });
      }
      if (same(edge.weight, this.#hovered ?? weight)) {
        set(this.tag, { style: `left:${edge.middle[0]}px;top:${edge.middle[1]}px` });
        Object.assign(this.tag, { textContent: short(values[n]), hidden: false });
      }
    });

    for (const { node, context, column, row, name, bias } of this.#units) {
      const field = frame.units[column][row];
      const isClass = column === frame.units.length - 1 && scene.classes.length;
      const colours = isClass ? { ...theme, positive: theme.colourOf(row) } : theme;
      drawUnit(context, field, scene.grid, colours);
      node.classList.toggle("chosen", same(bias, weight));
      node.title = column ? `${name}: bias ${short(valueOf(frame.layers, bias))}` : name;
    }
  }

  #makeUnit(column, row, name, label) {
    const canvas = html("canvas", { width: MAP, height: MAP });
    const node = html("div", { class: "unit" }, canvas, label || "");
    const bias = [column - 1, row, null];
    if (column) node.addEventListener("click", (event) => this.onChoose(bias, event));
    node.addEventListener("pointerenter", () =>
      this.onPeek({ column, row, name: clipped(name, 16) }),
    );
    node.addEventListener("pointerleave", () => this.onPeek(null));
    return { node, context: canvas.getContext("2d"), column, row, name, bias };
  }

  #makeEdge(weight, [x0, y0], [x1, y1]) {
    const middle = [(x0 + x1) / 2, (y0 + y1) / 2];
    const d = `M${x0} ${y0}C${middle[0]} ${y0} ${middle[0]} ${y1} ${x1} ${y1}`;
    const target = svg("path", { d, class: "target" });
    const hover = (hovered) => () => {
      this.#hovered = hovered;
      this.#redraw();
    };
    target.addEventListener("click", (event) => this.onChoose(weight, event));
    target.addEventListener("pointerenter", hover(weight));
    target.addEventListener("pointerleave", hover(null));
    return { weight, d, middle, target, line: svg("path", { d }) };
  }
}

/** A name beside a unit. It wraps between words, also where an underscore joins them. */
function nameplate(name, side, room) {
  const words = name.split(/(?<=_)/).flatMap((word) => [word, html("wbr")]);
  return html("span", { class: side, style: `max-width:calc(${room}px - 0.4em)` }, ...words);
}

function drawUnit(context, field, grid, theme) {
  const peak = peakOf(field);
  if (field.length > grid) {
    context.putImageData(shadedImage(field, grid, MAP, theme, peak, 0.9), 0, 0);
    return;
  }
  context.fillStyle = css(theme.paper);
  context.fillRect(0, 0, MAP, MAP);
  context.fillStyle = css(theme.rule);
  context.fillRect(0, MAP / 2 - 1, MAP, 2);
  strokeCurve(context, field, 0, MAP, scale(-peak, peak, MAP - 7, 7), theme.positive, 4);
}
