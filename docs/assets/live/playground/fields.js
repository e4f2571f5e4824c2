// Turning values on the worker's coarse grid into smooth pictures.
// A field holds `grid` values for each row, from the top row down. With one input it is one row.

import { css, mix, scale } from "./canvas.js";

const TINTS = 255; // steps from the paper's colour to a full one
const BORDER = 1.4; // pixels on each side of the line between two regions
const knownTaps = new Map();

/** For each of `size` pixels in turn: the four nearest samples, and their Catmull-Rom weights. */
function taps(samples, size) {
  const key = `${samples} ${size}`;
  if (!knownTaps.has(key)) {
    const at = new Int32Array(4 * size);
    const weights = new Float32Array(4 * size);
    for (let pixel = 0; pixel < size; pixel++) {
      const place = ((pixel + 0.5) / size) * (samples - 1);
      const near = Math.floor(place);
      const t = place - near;
      const twice = [
        ((2 - t) * t - 1) * t,
        (3 * t - 5) * t * t + 2,
        ((4 - 3 * t) * t + 1) * t,
        (t - 1) * t * t,
      ];
      at.set(
        [-1, 0, 1, 2].map((n) => Math.min(Math.max(near + n, 0), samples - 1)),
        4 * pixel,
      );
      weights.set(
        twice.map((weight) => weight / 2),
        4 * pixel,
      );
    }
    knownTaps.set(key, { at, weights });
  }
  return knownTaps.get(key);
}

/** Each row stretched to `size` values, and the result transposed. */
function stretch(values, width, size) {
  const rows = values.length / width;
  const { at, weights } = taps(width, size);
  const result = new Float32Array(rows * size);
  for (let x = 0, n = 0; x < size; x++) {
    const [a, b, c, d] = at.subarray(4 * x);
    const [p, q, r, s] = weights.subarray(4 * x);
    for (let start = 0; start < values.length; start += width) {
      result[n++] =
        p * values[start + a] +
        q * values[start + b] +
        r * values[start + c] +
        s * values[start + d];
    }
  }
  return result;
}

const enlarge = (field, grid, size) =>
  stretch(stretch(field, grid, size), field.length / grid, size);

/** A pixel, packed into one number, for each step from `paper` to `colour`. */
function tints(paper, colour) {
  const bytes = new Uint8ClampedArray(4 * (TINTS + 1)).fill(255);
  for (let n = 0; n <= TINTS; n++) {
    for (let c = 0; c < 3; c++) bytes[4 * n + c] = paper[c] + ((colour[c] - paper[c]) * n) / TINTS;
  }
  return new Uint32Array(bytes.buffer);
}

/** Each pixel in the colour of the class that leads there, with a line where the lead changes. */
export function regionsImage(fields, grid, size, theme) {
  const scores = fields.map((field) => enlarge(field, grid, size));
  const colours = fields.map((_, k) => tints(theme.paper, theme.colourOf(k)));
  const inks = tints(theme.paper, theme.ink);
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let n = 0; n < pixels.length; n++) {
    let first = scores[1][n] > scores[0][n] ? 1 : 0;
    let second = 1 - first;
    for (let k = 2; k < scores.length; k++) {
      if (scores[k][n] > scores[first][n]) {
        second = first;
        first = k;
      } else if (scores[k][n] > scores[second][n]) second = k;
    }
    const a = scores[first];
    const b = scores[second];
    const lead = a[n] - b[n];
    const beside = n % size ? n - 1 : n + 1;
    const above = n < size ? n + size : n - size;
    const across = lead - a[beside] + b[beside];
    const down = lead - a[above] + b[above];
    const slopeSquared = (across * across + down * down) * BORDER * BORDER;
    pixels[n] =
      lead * lead < slopeSquared
        ? inks[(TINTS * (0.85 - (0.8 * lead) / Math.sqrt(slopeSquared))) | 0]
        : colours[first][(TINTS * (0.06 + (0.34 * lead) / (lead + 1.5))) | 0];
  }
  return image;
}

/** The colour of a value from −1 to 1. */
export function shade(value, theme) {
  return mix(
    theme.paper,
    value < 0 ? theme.negative : theme.positive,
    Math.min(1, Math.abs(value)),
  );
}

/** Each pixel shaded by its value, reaching `strength` of the full colour at ±`peak`. */
export function shadedImage(field, grid, size, theme, peak, strength) {
  const values = enlarge(field, grid, size);
  const [positive, negative] = [theme.positive, theme.negative].map((colour) =>
    tints(theme.paper, colour),
  );
  const image = new ImageData(size, size);
  const pixels = new Uint32Array(image.data.buffer);
  for (let n = 0; n < pixels.length; n++) {
    const share = strength * Math.min(1, Math.abs(values[n]) / peak);
    pixels[n] = (values[n] < 0 ? negative : positive)[(TINTS * share) | 0];
  }
  return image;
}

/** The size of a field's largest value, or 1 if that is more. */
export const peakOf = (field) => field.reduce((peak, value) => Math.max(peak, Math.abs(value)), 1);

/** Stroke a one-row field as a smooth curve from `left` to `right`. */
export function strokeCurve(context, field, left, right, toY, colour, width) {
  const toX = scale(0, field.length - 1, left, right);
  context.beginPath();
  context.moveTo(left, toY(field[0]));
  for (let n = 1; n < field.length - 1; n++) {
    context.quadraticCurveTo(
      toX(n),
      toY(field[n]),
      toX(n + 0.5),
      toY((field[n] + field[n + 1]) / 2),
    );
  }
  context.lineTo(right, toY(field.at(-1)));
  Object.assign(context, { strokeStyle: css(colour), lineWidth: width });
  context.stroke();
}
