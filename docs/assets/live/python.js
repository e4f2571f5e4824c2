// The page's one Python. Its worker starts at the first call, and again after a stop.

/** What a call is rejected with when `stop` ends it. */
export class Stopped extends Error {}

/** What `start` and calls are rejected with if Python does not load. The next call tries again. */
export class NotLoaded extends Error {
  constructor(reason) {
    super(`Python did not load: ${reason}`);
  }
}

/** What a call is rejected with if Python itself breaks down. The next call starts a new one. */
export class Crashed extends Error {}

export const LOADING = "Loading Python, about 14 MB the first time…";

let worker = null;
let ready = null;
let loaded = false;
let lastId = 0;
const waiting = new Map();

export const isReady = () => loaded;

/** Start the worker unless it has started. The promise is kept once Python can answer. */
export function start() {
  ready ??= new Promise((resolve, reject) => {
    waiting.set("ready", { reject });
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onerror = () => stop(new NotLoaded("its script did not arrive. Check the connection."));
    worker.onmessage = ({ data }) => {
      loaded ||= data.ready === true;
      if (data.ready) resolve();
      else if (data.failure) stop(new (loaded ? Crashed : NotLoaded)(data.failure));
      else receive(data);
    };
  });
  return ready;
}

/** Call a function of python/calls.py. `onPrint` gets what it prints, as it prints it. */
export async function call(name, args = [], onPrint = () => {}) {
  await start();
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject, onPrint });
    worker.postMessage({ id: lastId, name, args });
  });
}

/** End the worker, whatever it is doing. Unlike an interrupt, this needs no server headers. */
export function stop(reason = new Stopped()) {
  worker?.terminate();
  worker = ready = null;
  loaded = false;
  for (const { reject } of waiting.values()) reject(reason);
  waiting.clear();
}

function receive({ id, printed, result, error }) {
  const caller = waiting.get(id);
  if (!caller) return;
  if (printed !== undefined) {
    caller.onPrint(printed);
    return;
  }
  waiting.delete(id);
  if (error === undefined) caller.resolve(result);
  else caller.reject(new Error(error));
}
