// The settings: the form's controls, and their copy in the page's address.

import { html } from "../dom.js";
import { asText, fromText } from "./points.js";

export const MOST_LAYERS = 4;
export const MOST_UNITS = 8;

const NUMBERS = ["noise", "held_out", "learning_rate", "batch_size", "l1", "l2", "dropout", "seed"];
const SHARED = ["data", "hidden", "activation", "optimizer", ...NUMBERS];
const PLACED = "#placed="; // after the #, since a server may refuse a long query
const HIDDEN = new RegExp(`^([1-${MOST_UNITS}](,[1-${MOST_UNITS}]){0,${MOST_LAYERS - 1}})?$`);

/** The settings as Python takes them. */
export function read(form) {
  const values = Object.fromEntries(SHARED.map((name) => [name, form.elements[name].value]));
  for (const name of NUMBERS)
    values[name] = values[name] === "all" ? undefined : Number(values[name]);
  return { ...values, hidden: values.hidden.split(",").filter(Boolean).map(Number) };
}

/** Set a control, if `text` is a value that it can take. Says whether it was. */
export function assign(form, name, text) {
  const control = form.elements[name];
  const value = acceptable(name, control, text);
  if (value === null) return false;
  if (control.options && ![...control.options].some((option) => option.value === value)) {
    const next = [...control.options].find((option) => !(Number(option.value) < Number(value)));
    control.add(html("option", {}, value), next);
  }
  control.value = value;
  return true;
}

/** `text` as the control would spell it, or null. */
function acceptable(name, control, text) {
  if (name === "hidden") return HIDDEN.test(text) ? text : null;
  if (name === "data" && text === "file") return null;
  const offered = control.length ? [...control].map((choice) => choice.value) : [];
  if (offered.includes(text)) return text;
  if (!NUMBERS.includes(name) || !text.trim()) return null;
  const number = Number(text);
  const { min, max } = control.options ? control.dataset : control;
  const isWhole = Number.isInteger(number) || !["seed", "batch_size"].includes(name);
  return number >= Number(min) && number <= Number(max) && isWhole ? String(number) : null;
}

/** Set the controls from the address. Returns the names of the settings that it had wrong. */
export function restore(form) {
  const given = new URLSearchParams(location.search);
  const apply = (name) => !given.has(name) || assign(form, name, given.get(name));
  apply("data");
  suggestNoise(form);
  return SHARED.filter((name) => !apply(name));
}

/** Each generated set has an amount of noise that suits it. */
export function suggestNoise(form) {
  const { noise } = form.querySelector("[name=data]:checked").dataset;
  if (noise) form.elements.noise.value = noise;
}

export const addressHasPoints = () => location.hash.startsWith(PLACED);

/** The address's placed points, or null if it has them wrong. */
export const pointsInAddress = () =>
  addressHasPoints() ? fromText(location.hash.slice(PLACED.length)) : [];

/** Write the settings and the placed points into the address. Nothing of a file goes there. */
export function remember(form, placed) {
  const pairs = SHARED.map((name) => `${name}=${form.elements[name].value}`);
  const points = placed.length ? PLACED + asText(placed) : "";
  history.replaceState(null, "", `?${pairs.join("&")}${points}`);
}
