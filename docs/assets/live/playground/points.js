// Points placed by hand. Each set has its own, and this tab keeps them, with their undo.

import { Saved } from "../saved.js";

const CLEARED = null;
const POINT = /^-?\d(\.\d+)?,-?\d(\.\d+)?,[012]$/;

/** A point is [x₀, x₁, class]. */
export const asText = (points) => points.join(";");

/** The points that `asText` wrote, or null if it wrote no such text. */
export function fromText(text) {
  const parts = text.split(";").filter(Boolean);
  if (!parts.every((part) => POINT.test(part))) return null;
  return parts.map((part) => part.split(",").map(Number));
}

/** One set's points, as all that was done to them in order: a point placed, or CLEARED. */
export class Points {
  #saved;
  #acts;

  constructor(set) {
    this.#saved = new Saved(`playground ${set}`, "sessionStorage");
    this.#acts = JSON.parse(this.#saved.read()) ?? [];
  }

  get all() {
    return this.#acts.slice(this.#acts.lastIndexOf(CLEARED) + 1);
  }

  get canUndo() {
    return this.#acts.length > 0;
  }

  add(point) {
    this.#keep([...this.#acts, point]);
  }

  /** Put these in place of the present points. Says whether any had to be cleared for that. */
  replace(points) {
    if (asText(points) === asText(this.all)) return false;
    const clears = this.all.length > 0;
    this.#keep([...this.#acts, ...(clears ? [CLEARED] : []), ...points]);
    return clears;
  }

  undo() {
    this.#keep(this.#acts.slice(0, -1));
  }

  #keep(acts) {
    this.#acts = acts;
    this.#saved.write(JSON.stringify(acts));
  }
}
