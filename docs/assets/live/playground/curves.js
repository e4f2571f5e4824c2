// One learning curve: a measure of the training rows and of the held-out rows, epoch by epoch.

import { css, prepare, scale, short, ticks } from "./canvas.js";

/** `series` is the training values, then the held-out ones. The axis spans 0 to `most`. */
export function drawCurves(canvas, series, most, theme) {
  const { context, width, height, em } = prepare(canvas);
  const [left, right, top, bottom] = [2.5 * em, width - 0.2 * em, 0.5 * em, height - 1.3 * em];
  const epochs = Math.max(20, series[0].length);
  const toX = scale(0, epochs, left, right);
  const toY = scale(0, most, bottom, top);

  Object.assign(context, { fillStyle: css(theme.muted), strokeStyle: css(theme.rule) });
  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  for (const value of ticks(0, most, 3)) {
    context.fillText(short(value), left - 0.3 * em, toY(value), left - 0.3 * em);
    context.stroke(new Path2D(`M${left} ${Math.round(toY(value)) + 0.5}H${right}`));
  }
  context.textAlign = "center";
  for (const epoch of ticks(0, epochs, 4)) {
    const room = context.measureText(epoch).width / 2;
    context.fillText(epoch, Math.min(toX(epoch), width - room), bottom + 0.8 * em);
  }

  Object.assign(context, { lineWidth: 0.15 * em, lineJoin: "round" });
  series.forEach((values, heldOut) => {
    const stride = Math.ceil(values.length / (4 * width));
    context.beginPath();
    for (let n = 0; n < values.length; n += stride) {
      context.lineTo(toX(n + 1), toY(Math.min(most, Math.max(0, values[n]))));
    }
    context.setLineDash(heldOut ? [0.35 * em, 0.2 * em] : []);
    context.strokeStyle = css(heldOut ? theme.held : theme.ink);
    context.stroke();
  });
}
