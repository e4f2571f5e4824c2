// What the canvases share: their size, the theme's colours, scales and numbers as text.

/** Clear a canvas and size it to its box. The context then draws in CSS pixels. */
export function prepare(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const context = canvas.getContext("2d");
  context.reset();
  const { fontSize, fontFamily } = getComputedStyle(canvas);
  const em = parseFloat(fontSize);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `${0.85 * em}px ${fontFamily}`;
  return { context, width, height, em };
}

const channels = (hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16));

/** puremlp's palette, with the colours that the style sheet gives `node` now, as [r, g, b]. */
export function readTheme(node, { colours, shapes, positive, negative }) {
  const style = getComputedStyle(node);
  const names = ["paper", "ink", "muted", "rule", "held"];
  const outlines = shapes.map((shape) => new Path2D(shape));
  return {
    ...Object.fromEntries(
      names.map((name) => [name, channels(style.getPropertyValue(`--${name}`))]),
    ),
    positive: channels(positive),
    negative: channels(negative),
    colourOf: (k) => channels(colours[k % colours.length]),
    shapeOf: (k) => outlines[k % outlines.length],
  };
}

/** Draw one of the palette's shapes, which are about 8 pixels across before `zoom`. */
export function drawMark(context, shape, x, y, zoom, fill, outline, lineWidth) {
  context.save();
  context.transform(zoom, 0, 0, zoom, x, y);
  Object.assign(context, { fillStyle: css(fill), strokeStyle: css(outline), lineWidth });
  context.fill(shape);
  context.stroke(shape);
  context.restore();
}

export const css = (colour) => `rgb(${colour.join(" ")})`;

export const mix = (from, to, share) => from.map((part, c) => part + (to[c] - part) * share);

/** The straight-line map that takes [low, high] to [from, to]. */
export const scale = (low, high, from, to) => (value) =>
  from + ((value - low) / (high - low)) * (to - from);

/** About `count` round numbers between low and high. */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

/** A number to so many significant digits, with a proper minus sign. */
export function short(value, digits = 3) {
  if (!Number.isFinite(value)) return "overflow";
  const rounded = Number(value.toPrecision(digits));
  const extreme = rounded !== 0 && (Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e7);
  return (extreme ? rounded.toExponential() : String(rounded)).replace(/-/g, "−");
}

export const clipped = (text, length) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;
