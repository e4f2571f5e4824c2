// What `diagnose` has found, each with a link to its lesson and a button that tries its cure.

import { button, html, pageAddress, write } from "../dom.js";

/** `cureOf(change)` gives a function that applies the change, or null if the controls cannot. */
export function drawFindings(box, findings, epoch, cureOf) {
  const names = JSON.stringify([findings.map(({ name, change }) => [name, change]), epoch > 0]);
  if (box.dataset.names !== names) {
    box.dataset.names = names;
    const quiet = epoch
      ? "Nothing wrong so far."
      : "Press Play. If training goes wrong, the cause shows here.";
    box.replaceChildren(
      ...(findings.length ? findings.map((f) => card(f, cureOf)) : [html("p", {}, quiet)]),
    );
  }
  box.querySelectorAll(".evidence").forEach((node, n) => write(node, findings[n].evidence));
}

function card({ title, advice, change, lesson }, cureOf) {
  const cure = cureOf(change);
  return html(
    "div",
    { class: "finding" },
    html("a", { href: pageAddress(lesson), target: "_blank" }, title),
    html("p", { class: "evidence", "aria-live": "off" }),
    html("p", {}, advice, " ", cure ? button("Try it", cure) : ""),
  );
}
