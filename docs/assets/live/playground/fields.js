// Turning values on the worker's coarse grid into smooth pictures.
// A field holds `grid` values for each row, from the bottom row up. With one input it is one row.

import { css, mix, scale } from "./canvas.js";

/** For each of `size` pixels: the four nearest samples, and their Catmull-Rom weights. */
function taps(samples, size) {
  return Array.from({ length: size }, (_, pixel) => {
    const place = ((pixel + 0.5) / size) * (samples - 1);
    const near = Math.floor(place);
    const t = place - near;
    const at = [-1, 0, 1, 2].map((n) => Math.min(Math.max(near + n, 0), samples - 1));
    const weights = [
      ((2 - t) * t - 1) * t,
      (3 * t - 5) * t * t + 2,
      ((4 - 3 * t) * t + 1) * t,
      (t - 1) * t * t,
    ];
    return [at, weights.map((weight) => weight / 2)];
  });
}

/** The field as size × size values, from the top row down. */
function enlarge(field, grid, size) {
  const rows = field.length / grid;
  const wide = new Float32Array(rows * size);
  taps(grid, size).forEach(([[a, b, c, d], [p, q, r, s]], x) => {
    for (let row = 0, n = 0; row < rows; row++, n += grid) {
      wide[row * size + x] = p * field[n + a] + q * field[n + b] + r * field[n + c] + s * field[n + d];
    }
  });
  const large = new Float32Array(size * size);
  taps(rows, size).forEach(([at, [p, q, r, s]], y) => {
    const [a, b, c, d] = at.map((row) => row * size);
    for (let x = 0, n = (size - 1 - y) * size; x < size; x++, n++) {
      large[n] = p * wide[a + x] + q * wide[b + x] + r * wide[c + x] + s * wide[d + x];
    }
  });
  return large;
}

function tint(pixels, n, paper, colour, share) {
  pixels[4 * n] = paper[0] + (colour[0] - paper[0]) * share;
  pixels[4 * n + 1] = paper[1] + (colour[1] - paper[1]) * share;
  pixels[4 * n + 2] = paper[2] + (colour[2] - paper[2]) * share;
  pixels[4 * n + 3] = 255;
}

/** Each pixel in the colour of the class that leads there, with a line where the lead changes. */
export function regionsImage(fields, grid, size, theme) {
  const scores = fields.map((field) => enlarge(field, grid, size));
  const colours = fields.map((_, k) => theme.colourOf(k));
  const image = new ImageData(size, size);
  const lineWidth = 0.5 + size / 400;
  for (let n = 0; n < size * size; n++) {
    let first = scores[1][n] > scores[0][n] ? 1 : 0;
    let second = 1 - first;
    for (let k = 2; k < scores.length; k++) {
      if (scores[k][n] > scores[first][n]) [first, second] = [k, first];
      else if (scores[k][n] > scores[second][n]) second = k;
    }
    const a = scores[first];
    const b = scores[second];
    const lead = a[n] - b[n];
    const beside = n % size ? n - 1 : n + 1;
    const above = n < size ? n + size : n - size;
    const across = lead - a[beside] + b[beside];
    const down = lead - a[above] + b[above];
    const pixelsFromBorder = lead / Math.sqrt(across * across + down * down);
    const line = pixelsFromBorder < lineWidth ? Math.min(1, lineWidth - pixelsFromBorder) : 0;
    tint(image.data, n, theme.paper, colours[first], 0.05 + (0.36 * lead) / (lead + 1.5));
    if (line) tint(image.data, n, image.data.subarray(4 * n), theme.ink, 0.7 * line);
  }
  return image;
}

/** The colour of a value from −1 to 1. */
export function shade(value, theme) {
  return mix(theme.paper, value < 0 ? theme.negative : theme.positive, Math.min(1, Math.abs(value)));
}

/** Each pixel shaded by its value, reaching `strength` of the full colour at ±`peak`. */
export function shadedImage(field, grid, size, theme, peak, strength) {
  const values = enlarge(field, grid, size);
  const image = new ImageData(size, size);
  for (let n = 0; n < values.length; n++) {
    const colour = values[n] < 0 ? theme.negative : theme.positive;
    tint(image.data, n, theme.paper, colour, strength * Math.min(1, Math.abs(values[n]) / peak));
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
    context.quadraticCurveTo(toX(n), toY(field[n]), toX(n + 0.5), toY((field[n] + field[n + 1]) / 2));
  }
  context.lineTo(right, toY(field.at(-1)));
  Object.assign(context, { strokeStyle: css(colour), lineWidth: width });
  context.stroke();
}

/** Stretch an image over a box of a context. */
export function paint(context, image, x, y, width, height) {
  const sheet = new OffscreenCanvas(image.width, image.height);
  sheet.getContext("2d").putImageData(image, 0, 0);
  context.drawImage(sheet, x, y, width, height);
}
