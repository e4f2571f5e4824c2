// The worker: loads Pyodide and puremlp, then answers each call with a function of python/calls.py.

const runtime = new URL("runtime/", import.meta.url);
// The tutor links to the lessons of this very site.
const env = { PUREMLP_COURSE_URL: new URL("../../", import.meta.url).pathname };

const giveUp = (reason) => postMessage({ failure: reason });

// Pyodide only logs a failed download or a broken program, and then waits for ever. So the two
// functions that it uses for those tell the page themselves.
const [plainFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];

async function download(address) {
  const url = new URL(address, runtime);
  const response = await plainFetch(url).catch(() => null);
  if (response?.ok) return response;
  const name = url.pathname.split("/").at(-1);
  const reason = response
    ? `the server answered ${response.status} for ${name}.`
    : `${name} did not arrive. Check the connection.`;
  giveUp(reason);
  throw new Error(reason);
}

self.fetch = download;
WebAssembly.instantiateStreaming = (...given) =>
  instantiate(...given).catch((error) => giveUp(`pyodide.asm.wasm: ${error.message}`));

/** Pyodide turns undefined into None, but null into a JsNull that no Python code expects. */
function withoutNull(value) {
  if (Array.isArray(value)) return value.map(withoutNull);
  if (value?.constructor !== Object) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withoutNull(each)]));
}

async function load() {
  const { loadPyodide } = await import(new URL("pyodide.mjs", runtime)).catch(async () => {
    const type = (await download("pyodide.mjs")).headers.get("content-type");
    throw new Error(`pyodide.mjs would not run. It came as ${type}, and must be text/javascript.`);
  });
  const names = await (await download("archives.json")).json();
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide({ indexURL: runtime.href, stdin: () => null, env }),
    ...names.map(async (name) => (await download(name)).arrayBuffer()),
  ]);
  self.fetch = plainFetch;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const calls = pyodide.pyimport("docs.assets.live.python.calls").Calls();

  return (name, args, print) => {
    const given = pyodide.toPy(withoutNull(args));
    const result = calls.answer(name, given, print);
    const reply = result.toJs({ dict_converter: Object.fromEntries });
    given.destroy();
    result.destroy();
    return reply;
  };
}

const loading = load();
loading.then(
  () => postMessage({ ready: true }),
  (error) => giveUp(error.message),
);

self.onmessage = async ({ data: { id, name, args } }) => {
  const answer = await loading.catch(() => null);
  try {
    if (answer)
      postMessage({ id, ...answer(name, args, (printed) => postMessage({ id, printed })) });
  } catch (error) {
    const reason = error.message.trim().split("\n").at(-1);
    const survived = error.name === "PythonError";
    postMessage(survived ? { id, error: reason } : { failure: `Python stopped: ${reason}` });
  }
};
