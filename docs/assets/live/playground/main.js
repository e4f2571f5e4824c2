// The playground: connects the controls to the trainer, and the trainer to the views.

import { loadFailure } from "../cell.js";
import { download, write } from "../dom.js";
import * as python from "../python.js";
import { DataPanel } from "./data.js";
import { READING } from "./files.js";
import * as settings from "./settings.js";
import { Trainer } from "./trainer.js";
import { Views } from "./views.js";

const form = document.querySelector("#playground");
const controls = form.elements;
const data = new DataPanel(form);
const trainer = new Trainer(focusOf, redraw);
let views = null;
let loading = null;
let failure = null; // the notice that Python did not load
let offered = null; // the scene that the lists of weights and axes were filled for

function showPlaying() {
  write(controls.play.lastChild, trainer.playing ? "Pause" : "Play");
  form.classList.toggle("playing", trainer.playing);
}

function redraw() {
  views?.draw();
  showPlaying();
  form.removeAttribute("aria-busy");
  write(form.querySelector("[data-part=message]"), failure ? "" : trainer.message);
  data.files.reveal(trainer.message);
  write(form.querySelector("[data-part=loading]"), python.isReady() ? "Working…" : python.LOADING);
}

function report(message) {
  trainer.message = message;
  redraw();
}

function restart() {
  // The worker answers in order, so `views` is there before the run's first frame.
  failure?.remove();
  failure = null;
  loading ??= load().catch((error) => {
    loading = null;
    form.before((failure = loadFailure(error, restart)));
  });
  form.setAttribute("aria-busy", true);
  data.showControls();
  trainer.restart({ ...settings.read(form), ...data.read() });
}

function changed() {
  settings.remember(form, data.points.all);
  restart();
}

function focusOf(scene) {
  // A click on the drawing of the run before can choose a weight that this one lacks.
  if (scene !== offered || !controls.weight.value) views.offer((offered = scene));
  const point = Math.min(Math.max(Math.round(controls.point.value), 0), scene.points.length - 1);
  if (document.activeElement !== controls.point) controls.point.value = point;
  return { edges: controls.edges.value, point, weight: JSON.parse(controls.weight.value) };
}

const actions = {
  pick(x, y, nearest) {
    if (data.place(x, y)) return changed();
    controls.point.value = nearest;
    trainer.refresh();
  },
  choose(weight, { pointerType }) {
    controls.value.blur(); // what was typed belongs to the weight before
    controls.weight.value = JSON.stringify(weight);
    if (pointerType !== "touch") views.weightBox.select(); // a phone would raise its keyboard
    trainer.refresh();
  },
  reshape(change) {
    if (settings.assign(form, "hidden", change(settings.read(form).hidden).join())) changed();
  },
  cure(name) {
    controls.play.focus({ preventScroll: true });
    trainer.cure(name, (change) => {
      for (const [setting, value] of Object.entries(change))
        settings.assign(form, setting, String(value ?? "all"));
      changed();
      trainer.play(true);
    });
  },
};

async function openFile() {
  const [upload] = controls.upload.files;
  controls.upload.value = ""; // or the same file could not be opened twice
  if (!upload) return;
  form.setAttribute("aria-busy", true);
  await data.files.open(upload);
  data.enter();
  changed();
  controls.label.focus();
}

async function share() {
  settings.remember(form, data.points.all);
  const lacks = [data.isFile && "your file", trainer.edited && "your edited weights"];
  if (lacks.some(Boolean))
    report(`The link holds the settings, but not ${lacks.filter(Boolean).join(" or ")}.`);
  const label = controls.share.lastChild;
  try {
    await navigator.clipboard.writeText(location.href);
    label.textContent = "Copied";
    setTimeout(() => (label.textContent = "Copy link"), 2000);
  } catch {
    prompt("Copy this link:", location.href);
  }
}

const CLICKS = {
  play: () => trainer.play(!trainer.playing),
  step: () => trainer.step(),
  restart() {
    trainer.playing = false;
    restart();
  },
  open: () => controls.upload.click(),
  undo() {
    data.points.undo();
    changed();
  },
  clear() {
    data.points.replace([]);
    changed();
  },
  close: () => report(""),
  share,
  model: () => trainer.save("saved_model", (text) => download("model.json", text)),
  script: () => trainer.save("script", (text) => download("playground.py", text)),
};

async function reread({ name }) {
  await data.files.update(name);
  restart();
}

const look = () => trainer.look([controls.across, controls.up].map(({ value }) => value));

// What to do when a control changes. Any other control is a setting.
const CHANGES = {
  ...Object.fromEntries(READING.map((name) => [name, reread])),
  across: look,
  up: look,
  edges: () => trainer.refresh(),
  point: () => trainer.refresh(),
  weight: () => trainer.refresh(),
  value: () =>
    controls.value.value
      ? trainer.edit(JSON.parse(controls.weight.value), controls.value.valueAsNumber)
      : trainer.refresh(),
  pen() {},
  upload: openFile,
  data() {
    data.enter();
    settings.suggestNoise(form);
    changed();
  },
  seed() {
    if (!settings.assign(form, "seed", controls.seed.value))
      controls.seed.value = trainer.choices?.seed ?? 0;
    changed();
  },
};

async function attempt(act) {
  try {
    await act();
    showPlaying();
  } catch (error) {
    report(error.message);
  }
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) =>
  attempt(() => (CHANGES[target.name] ?? changed)(target)),
);
form.addEventListener("input", ({ target }) => target.type === "range" && restart());
// Left to the theme, these keys would turn the page and lose the run, wherever the focus is.
document.addEventListener("keydown", (event) => {
  if (form.contains(event.target) || ["n", "p", ".", ","].includes(event.key))
    event.stopPropagation();
});
for (const [name, act] of Object.entries(CLICKS)) {
  controls[name].disabled = false; // until now, a click would have been lost
  controls[name].addEventListener("click", () => attempt(act));
}

/** Set every control from the address, and start on those settings. */
function openAddress() {
  form.reset();
  const forFile = new URLSearchParams(location.search).get("data") === "file";
  const wrong = settings.restore(form).filter((name) => !(forFile && name === "data"));
  const notices = [];
  if (forFile)
    notices.push("These settings are for a file, which a link does not hold. Press Open CSV.");
  const placed = data.takesPoints ? settings.pointsInAddress() : [];
  if (!placed) wrong.push("points");
  else if (location.search && data.points.replace(placed))
    notices.push("The points that you had placed here are put aside. Undo leads back to them.");
  if (wrong.length)
    notices.push(`The link's ${wrong.join(" and ")} could not be used, so the default stands in.`);
  data.enter();
  restart();
  if (notices.length) trainer.tell(notices.join(" "));
}

// A link that differs only in its points does not load the page again.
addEventListener("hashchange", () => settings.addressHasPoints() && openAddress());

for (const link of form.querySelectorAll(".experiments a")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.replaceState(null, "", link.href);
    openAddress();
    trainer.play(true);
    scrollTo(0, 0);
  });
}

async function load() {
  const palette = await python.call("palette");
  views = new Views(form, trainer, palette, actions);
  const restyle = () => {
    views.restyle();
    data.drawPreviews(palette.previews, views.theme);
  };
  restyle();
  const sizes = new ResizeObserver(() => requestAnimationFrame(restyle));
  for (const part of form.querySelectorAll("[data-part=network], [data-part=plane]"))
    sizes.observe(part);
  new MutationObserver(restyle).observe(document.body, {
    attributeFilter: ["data-md-color-scheme"],
  });
}

openAddress();
