// What `diagnose` has found, each with a link to its lesson, and a button that looks for a cure.

import { button, html, pageAddress, write } from "../dom.js";
import * as python from "../python.js";
import { MOST_UNITS } from "./settings.js";

// What came of the last search for a cure. It stays up for as long as the run that it led to.
let outcome = { words: "", restarts: 0 };
let lastEpoch = 0;

/** `cureOf(change)` gives a function that applies one setting, or null if the controls cannot. */
export function drawFindings(box, findings, epoch, cureOf) {
  if (epoch < lastEpoch && outcome.restarts-- <= 0) outcome.words = "";
  lastEpoch = epoch;
  const names = JSON.stringify([findings.map(({ name }) => name), epoch > 0, outcome.words]);
  if (box.dataset.names !== names) {
    box.dataset.names = names;
    const quiet = epoch
      ? "Nothing wrong so far."
      : "Press Play. If training goes wrong, the cause shows here.";
    box.replaceChildren(
      ...findings.map((finding, n) => card(finding, n === 0 ? cureOf : null)),
      html("p", {}, outcome.words || (findings.length ? "" : quiet)),
    );
  }
  box.querySelectorAll(".evidence").forEach((node, n) => write(node, findings[n].evidence));
}

/** A symptom has no `cureOf`: the cure of its cause, on the first card, is its cure too. */
function card({ title, chore, lesson }, cureOf) {
  const offer = html("p", {}, chore);
  if (cureOf && !chore) {
    const search = button("Try it", () => tryChanges(offer, cureOf));
    offer.append("Another setting may cure this. ", search);
  }
  return html(
    "div",
    { class: "finding" },
    html("a", { href: pageAddress(lesson), target: "_blank" }, title),
    html("p", { class: "evidence", "aria-live": "off" }),
    offer,
  );
}

async function tryChanges(offer, cureOf) {
  write(offer, "Trying a few changes, each on a new network…");
  const { words, change } = await python
    .call("ask_run", ["cure", MOST_UNITS])
    .catch((error) => ({ words: error.message, change: {} }));
  const cures = Object.entries(change)
    .map(([name, value]) => cureOf({ [name]: value }))
    .filter(Boolean);
  if (cures.length) outcome = { words, restarts: 1 };
  write(offer, cures.length ? "" : words);
  for (const cure of cures) cure();
}
