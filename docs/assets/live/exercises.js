// "Write it yourself": the parts of the student's one file, which puremlp marks and trains.

import { Cell } from "./cell.js";
import { button, download, html, pageAddress } from "./dom.js";
import { Editor } from "./editor.js";
import * as python from "./python.js";
import { Saved } from "./saved.js";

const FILE = "my_network.py";
const boxes = [...document.querySelectorAll("[data-exercise]")];

// Each part up to this page's last has an editor, shown or not, which keeps its text.
const parts = JSON.parse(boxes.at(-1).dataset.parts).map((part) => {
  const editor = new Editor(`Your code for ${part.name}`);
  new Saved(`course ${part.name}`).bind(editor, part.starter);
  return { ...part, editor };
});

const textsOf = (some) => Object.fromEntries(some.map(({ name, editor }) => [name, editor.text]));
const announcer = () => html("div", { "aria-live": "polite" });
const notice = (...words) => html("p", { class: "exercise-notice" }, ...words);

/** The whole file, which to a Cell is one editor. */
class Whole extends EventTarget {
  constructor() {
    super();
    for (const { editor } of parts)
      editor.addEventListener("change", () => this.dispatchEvent(new Event("change")));
  }

  get text() {
    return `${parts.map(({ heading, editor }) => `${heading}\n\n${editor.text}`).join("\n\n\n")}\n`;
  }
}

/** A Check or Train button for the last of the parts `upTo`, and the nodes that go with it. */
function runner(verb, editor, upTo, reset) {
  const output = html("div", { class: "example-output" });
  const [receipt, offer] = [announcer(), announcer()];

  async function mark(_, onPrint) {
    offer.replaceChildren();
    const result = await python.call("course", [verb.toLowerCase(), textsOf(upTo)], onPrint);
    const needs = listed(result.needs ?? {});
    const words = ". Go back and finish that, or borrow the course's code for now. ";
    if (needs.length) offer.append(notice("This needs ", ...needs, words, button("Borrow", borrow)));
    return result;
  }

  const cell = new Cell(verb, editor, output, mark, () => {
    if (!reset()) return;
    cell.showOutput();
    receipt.replaceChildren();
    offer.replaceChildren();
  });

  /** Lending runs the student's code, so it is the cell's work too, which Stop can end. */
  async function borrow() {
    const before = textsOf(upTo);
    let loan = null;
    offer.replaceChildren();
    cell.work = async () => (loan = await python.call("course", ["lend", before]));
    await cell.run();
    await cell.finished;
    cell.work = mark;
    if (!loan) return;
    for (const { name, editor } of upTo) {
      const isAsItWas = editor.text === before[name]; // another tab may have changed it since
      if (isAsItWas && editor.text !== loan.texts[name]) editor.text = loan.texts[name];
    }
    const words = ". Each is marked as borrowed in its lesson's box, below any try of your own.";
    if (Object.keys(loan.lent).length)
      receipt.replaceChildren(notice("You borrowed ", ...listed(loan.lent), words));
    cell.run();
  }

  return { cell, nodes: [cell.bar, receipt, offer, output] };
}

/** Functions' names, with a link to each one's lesson. */
function listed(lessons) {
  return parts
    .map((part) => [part, Object.keys(lessons).filter((name) => lessons[name] === part.name)])
    .filter(([, names]) => names.length)
    .flatMap(([{ name, page }, names]) => [
      "; ",
      html("code", {}, names.join(", ")),
      " from ",
      html("a", { href: pageAddress(`${page}#write-it-yourself`) }, name.toLowerCase()),
    ])
    .slice(1);
}

/** Put new texts in the parts, after asking if that would lose any work. */
function replace(texts, question) {
  const changing = parts.filter(({ name }) => name in texts);
  const loses = ({ name, editor, starter }) => ![starter, texts[name]].includes(editor.text);
  if (changing.some(loses) && !confirm(question)) return false;
  for (const { name, editor } of changing) editor.text = texts[name];
  return true;
}

const startersOf = (some) => Object.fromEntries(some.map(({ name, starter }) => [name, starter]));

function onePart(name) {
  const upTo = parts.slice(0, parts.findIndex((part) => part.name === name) + 1);
  const part = upTo.at(-1);
  const reset = () => replace(startersOf([part]), "Replace your code in this box with the starter?");
  const verb = name.startsWith("Lesson") ? "Check" : "Train";
  return [part.editor.node, ...runner(verb, part.editor, upTo, reset).nodes];
}

function wholeFile() {
  const whole = new Whole();
  const question = "Delete your work on every lesson from this browser? Download it first to keep it.";
  const check = runner("Check", whole, parts, () => replace(startersOf(parts), question));
  const train = runner("Train", whole, parts);
  train.cell.resetButton.remove();

  const said = announcer();
  const chooser = html("input", { type: "file", accept: ".py,.txt", hidden: "" });
  chooser.addEventListener("change", async () => {
    const [file] = chooser.files;
    if (!file) return;
    said.replaceChildren(notice(`Reading ${file.name}…`));
    said.replaceChildren(notice(await load(file)));
    chooser.value = ""; // so that the same file can be chosen again
  });
  const save = button("Download", () => download(FILE, whole.text));
  const open = button("Load a file", () => chooser.click());
  const folds = parts.map(({ heading, editor }) => {
    editor.addEventListener("run", () => check.cell.run());
    const title = html("summary", {}, heading.replace(/^# =+ | =+$/g, ""));
    return html("details", { class: "exercise-part" }, title, editor.node);
  });
  const files = html("div", { class: "live-bar" }, save, open, chooser);
  return [files, said, ...check.nodes, ...train.nodes, ...folds];
}

/** Take the parts from a file, and say what came of it. */
async function load(file) {
  try {
    const texts = await python.call("course", ["split", await file.text()]);
    if (replace(texts, `Replace your work in this browser with ${file.name}?`))
      return `Loaded ${file.name}.`;
    return "Nothing was changed.";
  } catch (error) {
    return `${file.name} was not loaded, and nothing was changed. ${error.message}`;
  }
}

/** Notices of work that is at risk: this browser keeps none, or has some from older exercises. */
function* warnings() {
  const probe = new Saved("course storage");
  probe.write("works");
  if (probe.read() === null)
    yield notice("This browser does not let the page save your code. Keep a copy before you leave.");
  for (const form of ["scalar", "batch"]) {
    const text = new Saved(`exercise ${form}`).read();
    const isHere = location.pathname.match(`/(${form}-backpropagation|your-network)/`);
    if (text === null || !isHere) continue;
    const name = `gradients_${form}.py`;
    const words = "Your code for an earlier version of the exercises is still in this browser. ";
    yield notice(words, button(`Download ${name}`, () => download(name, `${text}\n`)));
  }
}

for (const box of boxes) {
  const name = box.dataset.exercise;
  box.replaceChildren(...(name ? onePart(name) : wholeFile()));
}
boxes[0].prepend(...warnings());
