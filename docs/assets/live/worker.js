// The worker: loads Pyodide and puremlp, then answers each call with a function of python/calls.py.

const runtime = new URL("runtime/", import.meta.url);
// The tutor links to the lessons of this very site.
const env = { PUREMLP_COURSE_URL: new URL("../../", import.meta.url).pathname };

async function download(name) {
  const response = await fetch(new URL(name, runtime));
  if (!response.ok) throw new Error(`${name} is missing from the site`);
  return response;
}

/** Pyodide turns undefined into None, but null into a JsNull that no Python code expects. */
function withoutNull(value) {
  if (Array.isArray(value)) return value.map(withoutNull);
  if (value?.constructor !== Object) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withoutNull(each)]));
}

async function load() {
  const { loadPyodide } = await import(new URL("pyodide.mjs", runtime));
  const names = await (await download("archives.json")).json();
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide({ indexURL: runtime.href, stdin: () => null, env }),
    ...names.map(async (name) => (await download(name)).arrayBuffer()),
  ]);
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
  (error) =>
    postMessage({
      failure: `Python did not load (${error.message}). Check the connection, and try again.`,
    }),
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
