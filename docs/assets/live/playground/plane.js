// The large picture: what the network predicts everywhere, with the points on top.

import { clipped, css, drawMark, prepare, scale, short, ticks } from "./canvas.js";
import { peakOf, regionsImage, shade, shadedImage, strokeCurve } from "./fields.js";

const FINEST = 440; // pixels along a side of the regions; more would slow each frame
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

export class Plane {
  #view = null;
  #box = null;
  #sheet = new OffscreenCanvas(1, 1);
  #cursor = [0.5, 0.5]; // the keyboard's place, as shares of the width and the height

  /** `onPick(x, y, nearest)` hears of a click or an Enter, and of the point nearest to it. */
  constructor(canvas, onPick) {
    this.canvas = canvas;
    this.onPick = onPick;
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      if (!this.#box) return;
      const { left, right, top, bottom } = this.#box;
      this.#pick([scale(left, right, 0, 1)(offsetX), scale(bottom, top, 0, 1)(offsetY)]);
    });
    canvas.addEventListener("keydown", (event) => this.#press(event));
    for (const type of ["focus", "blur"])
      canvas.addEventListener(type, () => this.draw(this.#view));
  }

  /** `view.unit`, if there is one, is shown in place of the prediction. */
  draw(view) {
    this.#view = view;
    const { context, width, height, em } = prepare(this.canvas);
    if (!view) return;
    const { frame, theme } = view;
    const { scene, point } = frame;
    const [across, up] = scene.axes;
    const [left, right, top, bottom] = [3.5 * em, width - 1, 1, height - 2.6 * em];
    this.#box = { left, right, top, bottom };
    const toX = scale(across.low, across.high, left, right);
    const toY = scale(up.low, up.high, bottom, top);

    drawAxes(context, scene, toX, toY, this.#box, em, theme);
    context.beginPath();
    context.roundRect(left, top, right - left, bottom - top, 0.3 * em);
    context.strokeStyle = css(theme.rule);
    context.stroke();
    context.clip();
    this.#drawBackground(context);

    drawPoints(context, scene, toX, toY, right - left, theme);
    if (scene.curve && !view.unit) {
      strokeCurve(context, frame.outputs[0], left, right, toY, theme.ink, 0.2 * em);
    }

    Object.assign(context, { strokeStyle: css(theme.ink), lineWidth: 0.15 * em });
    const [pointX, pointY] = scene.points[point];
    context.beginPath();
    context.arc(toX(pointX), toY(pointY), 0.65 * em, 0, 2 * Math.PI);
    context.stroke();
    if (this.canvas.matches(":focus-visible")) {
      const x = left + this.#cursor[0] * (right - left);
      const y = bottom + this.#cursor[1] * (top - bottom);
      context.stroke(new Path2D(`M${x - em} ${y}h${2 * em}M${x} ${y - em}v${2 * em}`));
    }
  }

  #drawBackground(context) {
    const { frame, theme, unit } = this.#view;
    const { scene } = frame;
    const { left, right, top, bottom } = this.#box;
    const size = Math.max(2, Math.min(FINEST, Math.round((right - left) * devicePixelRatio)));
    const cover = (image) => {
      if (this.#sheet.width !== size) this.#sheet = new OffscreenCanvas(size, size);
      this.#sheet.getContext("2d").putImageData(image, 0, 0);
      context.drawImage(this.#sheet, left, top, right - left, bottom - top);
    };
    if (unit) {
      const field = frame.units[unit.column][unit.row];
      cover(shadedImage(field, scene.grid, size, theme, peakOf(field), 0.55));
    } else if (scene.classes.length) {
      cover(regionsImage(frame.outputs, scene.grid, size, theme));
    } else if (!scene.curve) {
      cover(shadedImage(frame.outputs[0], scene.grid, size, theme, 2, 0.8));
    }
  }

  #press(event) {
    const move = MOVES[event.key];
    if (move) {
      this.#cursor = this.#cursor.map((share, n) => Math.min(1, Math.max(0, share + move[n] / 25)));
      this.draw(this.#view);
    } else if (event.key === "Enter" || event.key === " ") {
      this.#pick(this.#cursor);
    } else {
      return;
    }
    event.preventDefault();
  }

  #pick(shares) {
    const scene = this.#view?.frame.scene;
    if (!scene || shares.some((share) => share < 0 || share > 1)) return;
    const spans = scene.axes.map(({ low, high }) => high - low);
    const [x, y] = scene.axes.map(({ low }, n) => low + shares[n] * spans[n]);
    const distances = scene.points.map((p) =>
      Math.hypot((p[0] - x) / spans[0], (p[1] - y) / spans[1]),
    );
    this.onPick(x, y, distances.indexOf(Math.min(...distances)));
  }
}

/** Held-out points are hollow or, where the fill shows a regression's target, square. */
function drawPoints(context, { points, classes, curve }, toX, toY, width, theme) {
  const zoom = width / (points.length > 400 ? 480 : points.length > 40 ? 330 : 230);
  for (const [x, y, value, heldOut] of points) {
    const mark = (k, ...paints) => drawMark(context, theme.shapeOf(k), toX(x), toY(y), ...paints);
    const k = classes.length ? value : 0;
    if (!classes.length && !curve)
      mark(Number(heldOut), zoom, shade(value / 2, theme), theme.muted, 0.7);
    else if (heldOut) mark(k, 0.85 * zoom, theme.paper, theme.colourOf(k), 1.5);
    else mark(k, zoom, theme.colourOf(k), theme.paper, 0.7);
  }
}

/** [place, text] for each tick of an axis. */
const marksOf = ({ low, high }) => ticks(low, high, 6).map((place) => [place, short(place, 7)]);

function drawAxes(context, scene, toX, toY, { left, right, top, bottom }, em, theme) {
  const [across, up] = scene.axes;
  const classesGoUp = scene.plane.length === 1 && !scene.curve;
  const upMarks = classesGoUp ? scene.classes.map((name, k) => [k, clipped(name, 6)]) : marksOf(up);
  Object.assign(context, {
    fillStyle: css(theme.muted),
    textAlign: "center",
    textBaseline: "middle",
  });
  for (const [place, text] of marksOf(across)) {
    const room = context.measureText(text).width / 2;
    context.fillText(text, Math.min(toX(place), right - room), bottom + 0.8 * em);
  }
  context.fillText(clipped(across.name, 40), (left + right) / 2, bottom + 1.95 * em);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(clipped(up.name, 40), -(top + bottom) / 2, 0.55 * em);
  context.restore();
  context.textAlign = "right";
  for (const [place, text] of upMarks) {
    context.fillText(text, left - 0.3 * em, Math.max(toY(place), top + 0.5 * em), left - 1.4 * em);
  }
}
