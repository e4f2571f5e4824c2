// The buttons over the network that add and remove layers and units.

import { button, html } from "../dom.js";
import { MOST_LAYERS, MOST_UNITS } from "./settings.js";

function stepper(text, what, count, [least, most], onCount) {
  const step = (sign, verb, next) =>
    button(sign, () => next >= least && next <= most && onCount(next), {
      "aria-label": `${verb} ${what}`,
      "aria-disabled": next < least || next > most,
    });
  const parts = [
    step("−", "Remove", count - 1),
    html("span", {}, text),
    step("+", "Add", count + 1),
  ];
  return html("div", { class: "stepper" }, ...parts);
}

/** `places` is where each column of units stands. `onChange` gets the new hidden sizes. */
export function drawLayerControls(layersBox, unitsBox, { sizes, shown }, places, onChange) {
  const hidden = sizes.slice(1, -1);
  const focused = document.activeElement.getAttribute("aria-label");
  const title = `${hidden.length} hidden layer${hidden.length === 1 ? "" : "s"}`;
  const resize = (count) => onChange([...hidden, hidden.at(-1) ?? 4].slice(0, count));
  layersBox.replaceChildren(
    stepper(title, "a hidden layer", hidden.length, [0, MOST_LAYERS], resize),
  );

  const heads = [
    html("div", {}, shown.length < sizes[0] ? `${shown.length} of ${sizes[0]} inputs` : "Inputs"),
    ...hidden.map((units, k) =>
      stepper(String(units), `a unit in layer ${k + 1}`, units, [1, MOST_UNITS], (count) =>
        onChange(hidden.with(k, count)),
      ),
    ),
    html("div", {}, sizes.at(-1) > 1 ? "Outputs" : "Output"),
  ];
  heads.forEach((head, column) => (head.style.left = `${places[column]}px`));
  unitsBox.replaceChildren(...heads);

  const buttons = [layersBox, unitsBox].flatMap((box) => [...box.querySelectorAll("button")]);
  buttons.find((node) => node.getAttribute("aria-label") === focused)?.focus();
}
