// What `diagnose` has found, each with a link to its lesson, and a button that looks for a cure.

import { button, html, pageAddress, write } from "../dom.js";

const TRYING = "Trying a few changes, each on a new network. This can take half a minute…";

/** `onTry(name)` hears of the finding whose cure is wanted. */
export function drawFindings(box, { frame, trying, advice }, onTry) {
  const { findings, notes } = frame.diagnosis;
  const epoch = frame.now.number;
  const layout = JSON.stringify([findings.map(({ name }) => name), trying]);
  if (box.dataset.layout !== layout) {
    box.dataset.layout = layout;
    // A symptom has no button: the cure of its cause, on the first card, is its cure too.
    const cards = findings.map((finding, n) => card(finding, n === 0 && !trying && onTry));
    box.replaceChildren(html("p", { class: "advice" }), ...cards, html("p"));
  }
  const quiet = epoch
    ? ["No finding so far.", ...notes].join(" ")
    : "Press Play. If training goes wrong, the cause shows here.";
  write(box.firstChild, trying ? TRYING : advice);
  write(box.lastChild, findings.length ? "" : quiet);
  box.querySelectorAll(".evidence").forEach((node, n) => {
    const { evidence, epoch: seenAt } = findings[n];
    write(node, seenAt === epoch ? evidence : `Last seen at epoch ${seenAt}. ${evidence}`);
  });
}

/** The button stands above the evidence, so it keeps still while the numbers change. */
function card({ name, title, chore, lesson }, onTry) {
  const offer = onTry && !chore ? ["Is there a cure? ", button("Try it", () => onTry(name))] : [];
  return html(
    "div",
    { class: "finding" },
    html("a", { href: pageAddress(lesson), target: "_blank" }, title),
    html("p", {}, ...offer),
    html("p", { class: "evidence", "aria-live": "off" }),
    html("p", {}, chore),
  );
}
