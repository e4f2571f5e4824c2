// The playground: connects the controls to the trainer, and the trainer to the views.

import { loadFailure } from "../cell.js";
import { download, write } from "../dom.js";
import * as python from "../python.js";
import { DataPanel } from "./data.js";
import * as settings from "./settings.js";
import { Trainer } from "./trainer.js";
import { Views } from "./views.js";

const form = document.querySelector("#playground");
const controls = form.elements;
const data = new DataPanel(form, changed, report);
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
  settings.remember(form);
  restart();
}

function focusOf(scene) {
  if (scene !== offered) views.offer((offered = scene));
  const point = Math.min(Math.max(Math.round(controls.point.value), 0), scene.points.length - 1);
  if (document.activeElement !== controls.point) controls.point.value = point;
  return { edges: controls.edges.value, point, weight: JSON.parse(controls.weight.value) };
}

const actions = {
  pick(x, y, nearest) {
    if (data.place(x, y)) return;
    controls.point.value = nearest;
    trainer.refresh();
  },
  choose(weight) {
    controls.value.blur();
    controls.weight.value = JSON.stringify(weight);
    trainer.refresh();
  },
  reshape(change) {
    if (settings.assign(form, "hidden", change(settings.read(form).hidden).join())) changed();
  },
  cureOf(change) {
    const [[name, wanted] = []] = Object.entries(change);
    const value = String(
      name === "hidden" ? wanted.map((units) => Math.min(units, settings.MOST_UNITS)) : wanted,
    );
    if (!settings.accepts(form, name, value) || controls[name].value === value) return null;
    return () => {
      settings.assign(form, name, value);
      changed();
      trainer.play(true);
      controls.play.focus();
    };
  },
};

async function share() {
  settings.remember(form);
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
  share,
  model: async () => download("model.json", await trainer.text("saved_model")),
  script: async () => download("playground.py", await trainer.text("script")),
};

const look = () => trainer.look([controls.across, controls.up].map(({ value }) => value));

// What to do when a control changes. Any other control is a setting.
const CHANGES = {
  across: look,
  up: look,
  edges: () => trainer.refresh(),
  point: () => trainer.refresh(),
  weight: () => trainer.refresh(),
  value: () =>
    controls.value.value &&
    trainer.edit(JSON.parse(controls.weight.value), controls.value.valueAsNumber),
  pen() {},
  upload() {},
  data() {
    data.clear();
    settings.suggestNoise(form);
    changed();
  },
  seed() {
    if (!settings.assign(form, "seed", controls.seed.value))
      controls.seed.value = trainer.choices?.seed ?? 0;
    changed();
  },
};

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => (CHANGES[target.name] ?? changed)());
form.addEventListener("input", ({ target }) => target.type === "range" && restart());
// Left to the theme, N and P would turn the page and lose the run.
form.addEventListener("keydown", (event) => event.stopPropagation());
for (const [name, act] of Object.entries(CLICKS)) {
  controls[name].disabled = false; // until now, a click would have been lost
  controls[name].addEventListener("click", async () => {
    try {
      await act();
      showPlaying();
    } catch (error) {
      report(error.message);
    }
  });
}

/** Set every control from the address, and start on those settings. */
function openAddress() {
  form.reset();
  const wrong = settings.restore(form);
  data.clear();
  restart();
  if (wrong.length)
    trainer.tell(`The link's ${wrong.join(" and ")} could not be used, so the default stands in.`);
}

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
