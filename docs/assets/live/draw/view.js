// What the network makes of a drawing: its inputs, its hidden units and its probabilities.

import { button, html, set, write } from "../dom.js";

const DIGITS = [...Array(10).keys()];
const BLANK = { inputs: Array(196).fill(0), hidden: Array(64).fill(0), probabilities: [] };

export const percent = (share) => `${Math.round(100 * share)}%`;
export const part = (name) => document.querySelector(`#draw [data-part=${name}]`);

/** Make the ten bars, and the ten buttons, each of which calls `teach` with its digit. */
export function build(teach) {
  for (const digit of DIGITS) {
    const bar = html("span", { class: "bar" }, html("i"));
    part("probabilities").append(html("li", {}, html("b", {}, `${digit}`), bar, html("small")));
    const label = { "aria-label": `I meant ${digit}` };
    part("meant").append(button(`${digit}`, () => teach(digit), label));
  }
}

/** A square of cells, each shaded by its value's share of the largest. */
function shade(grid, values, what) {
  const largest = Math.max(...values) || 1;
  set(grid, { "aria-label": `${values.filter(Boolean).length} of ${values.length} ${what}` });
  grid.style.setProperty("--across", Math.ceil(Math.sqrt(values.length)));
  values.forEach((value, n) => {
    const cell = grid.children[n] ?? grid.appendChild(html("i"));
    cell.style.setProperty("--shade", value / largest);
    cell.title = value.toFixed(2);
  });
}

/** Show a reading from python/draw.py, or none. Returns the answer in words. */
export function show({ inputs, hidden, probabilities } = BLANK) {
  shade(part("inputs"), inputs, "pixels have ink");
  shade(part("hidden"), hidden, "hidden units are on");
  const best = probabilities.indexOf(Math.max(...probabilities));
  [...part("probabilities").children].forEach((item, digit) => {
    item.classList.toggle("best", digit === best);
    item.style.setProperty("--share", probabilities[digit] ?? 0);
    write(item.lastChild, best < 0 ? "" : percent(probabilities[digit]));
  });
  write(part("answer"), best < 0 ? "?" : `${best}`);
  return best < 0 ? "The pad is empty." : `It reads ${best}, at ${percent(probabilities[best])}.`;
}
