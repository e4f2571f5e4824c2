// The buttons over the network that add and remove layers and units.

import { button, html } from "../dom.js";
import { MOST_LAYERS, MOST_UNITS } from "./settings.js";

function stepper(text, what, count, [least, most], onStep) {
  const step = (sign, verb, by) =>
    button(sign, () => onStep(by), {
      "aria-label": `${verb} ${what}`,
      "aria-disabled": count + by < least || count + by > most,
    });
  return html(
    "div",
    { class: "stepper" },
    step("−", "Remove", -1),
    html("span", {}, text),
    step("+", "Add", 1),
  );
}

/** `places` is where each column stands. `reshape` gets a function from old hidden sizes to new. */
export function drawLayerControls(layersBox, unitsBox, { sizes, shown }, places, reshape) {
  const hidden = sizes.slice(1, -1);
  const focused = document.activeElement.getAttribute("aria-label");
  const title = `${hidden.length} hidden layer${hidden.length === 1 ? "" : "s"}`;
  const addLayers = (by) =>
    reshape((old) => (by > 0 ? [...old, old.at(-1) ?? 4] : old.slice(0, -1)));
  const addUnits = (k) => (by) =>
    reshape((old) => old.map((units, n) => units + (n === k ? by : 0)));
  layersBox.replaceChildren(
    stepper(title, "a hidden layer", hidden.length, [0, MOST_LAYERS], addLayers),
  );

  const heads = [
    html("div", {}, shown.length < sizes[0] ? `${shown.length} of ${sizes[0]} inputs` : "Inputs"),
    ...hidden.map((units, k) =>
      stepper(String(units), `a unit in layer ${k + 1}`, units, [1, MOST_UNITS], addUnits(k)),
    ),
    html("div", {}, sizes.at(-1) > 1 ? "Outputs" : "Output"),
  ];
  heads.forEach((head, column) => (head.style.left = `${places[column]}px`));
  unitsBox.replaceChildren(...heads);
  unitsBox.classList.toggle("crowded", places[1] - places[0] < 3.2 * unitsBox.offsetHeight);

  const buttons = [layersBox, unitsBox].flatMap((box) => [...box.querySelectorAll("button")]);
  buttons.find((node) => node.getAttribute("aria-label") === focused)?.focus();
}
