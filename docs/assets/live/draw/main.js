// Draw a digit: connects the pad and the buttons to python/draw.py, and its answers to the view.

import { write } from "../dom.js";
import * as python from "../python.js";
import { Pad } from "./pad.js";
import { build, part, percent, show } from "./view.js";

const MOST_STEPS = 40; // for one correction, since two that disagree can never both be learned
const STEP_MS = 200; // slow enough to watch
const LOST = "Python was stopped, so your corrections are gone.";

const form = document.querySelector("#draw");
const controls = form.elements;
const tell = (text) => write(part("spoken"), text);
const pad = new Pad(part("pad"), changed, tell);
let modelText = null;
let wantsFirstWeights = false;
let corrections = 0;
let wereLost = false;
let nextJob = null;

const note = (text) => write(part("note"), text);
const drawing = () => [pad.strokes, Number(controls.pen.value)];
const pause = () => new Promise((resolve) => setTimeout(resolve, STEP_MS));

async function downloadModel() {
  const response = await fetch(new URL("model.json", import.meta.url));
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function openModel() {
  modelText ??= await downloadModel().catch(() => {
    throw new Error("The network's weights did not load. Check the connection, and try again.");
  });
  await python.call("ask_pad", ["open", modelText]);
  wereLost = corrections > 0 && !wantsFirstWeights;
  corrections = 0;
  note("");
}

/** Ask Python. It has no model at first, nor after Stop on one of the page's examples. */
async function ask(...request) {
  const answer = await python.call("ask_pad", request);
  if (answer) return answer;
  await openModel();
  return python.call("ask_pad", request);
}

/** Do one job at a time. A newer one takes the place of one that is still waiting. */
async function schedule(job) {
  nextJob = job;
  if (form.classList.contains("working")) return;
  form.classList.add("working");
  part("failure").hidden = true;
  while (nextJob) {
    [job, nextJob] = [nextJob, null];
    await attempt(job);
  }
  form.classList.remove("working");
}

async function attempt(job) {
  write(part("loading"), python.isReady() ? "" : python.LOADING);
  try {
    if (wantsFirstWeights) {
      await openModel();
      wantsFirstWeights = false;
    }
    await job();
  } catch (error) {
    if (error instanceof python.Stopped) nextJob ??= read;
    else fail(error);
  }
  write(part("loading"), "");
  showControls();
}

function fail(error) {
  nextJob = null;
  show();
  note("");
  write(part("reason"), error.message);
  part("failure").hidden = false;
}

async function read() {
  const reading = pad.strokes.length ? await ask("read", ...structuredClone(drawing())) : undefined;
  const answer = show(reading);
  if (pad.holder === null && !nextJob) tell(answer);
}

async function teach(digit) {
  const taught = structuredClone(drawing());
  const before = percent((await ask("read", ...taught)).probabilities[digit]);
  for (let step = 1; !nextJob; step++) {
    const [reading] = await Promise.all([ask("learn", ...taught, digit), pause()]);
    corrections = reading.corrections;
    if (nextJob) return;
    show(reading);
    const change = `${digit} went from ${before} to ${percent(reading.probabilities[digit])}`;
    note(`Step ${step}: ${change}.`);
    if (reading.learned || step === MOST_STEPS) {
      const doubt = reading.learned ? "" : " It looks too much like another digit to go further.";
      note(`In ${step} ${step === 1 ? "step" : "steps"}, ${change}.${doubt}`);
      return tell(part("note").textContent);
    }
  }
}

function showControls() {
  // Not `disabled`, which would drop the keyboard's focus.
  const allow = (node, allowed) => node.setAttribute("aria-disabled", !allowed);
  for (const node of [controls.clear, ...part("meant").children]) allow(node, pad.strokes.length);
  allow(controls.undo, pad.earlier.length);
  allow(controls.forget, corrections);
  const count = `${corrections} ${corrections === 1 ? "correction" : "corrections"}`;
  write(part("corrections"), wereLost && !corrections ? LOST : count);
  form.style.setProperty("--pen", controls.pen.value);
}

function changed() {
  note("");
  showControls();
  schedule(read);
}

function startOver() {
  wantsFirstWeights = true;
  schedule(read);
}

build((digit) => pad.strokes.length && schedule(() => teach(digit)));
controls.clear.onclick = () => pad.clear();
controls.undo.onclick = () => pad.undo();
controls.example.onclick = () => schedule(async () => pad.replace(await ask("example")));
controls.pen.oninput = changed;
controls.forget.onclick = startOver;
controls.retry.onclick = () => {
  part("pad").focus();
  startOver();
};
show();
showControls();
startOver();
