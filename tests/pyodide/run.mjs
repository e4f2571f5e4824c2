// Run a Python program in Pyodide under Node, with a wheel installed and folders mounted.
// Usage: node run.mjs WHEEL PROGRAM [FOLDER ...]. Each folder appears as /mnt/<its name>.
import { basename } from "node:path";
import { loadPyodide } from "../../docs/node_modules/pyodide/pyodide.mjs";

const [wheel, program, ...folders] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } });
await pyodide.loadPackage(wheel, { messageCallback: () => {} });
for (const folder of folders) pyodide.mountNodeFS(`/mnt/${basename(folder)}`, folder);
try {
  pyodide.runPython(program);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
