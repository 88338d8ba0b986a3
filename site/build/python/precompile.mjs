// Runs precompile.py in Pyodide, since bytecode must come from the very Python that will load it.
// Usage: node precompile.mjs SOURCES TARGET STDLIB OPTIMIZE [NUMPY]
// Given NumPy's archive, it then runs record.py.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";

const [sources, target, stdlib, optimize, numpy] = process.argv.slice(2);
// The standard library is Pyodide's own zip, or the precompiled one, which starts several times faster.
const stdLibURL = `${target}/stdlib`;
writeFileSync(stdLibURL, stdlib.endsWith(".zip") ? readFileSync(stdlib) : gunzipSync(readFileSync(stdlib)));
const pyodide = await loadPyodide({ stdLibURL, env: { PYTHONHASHSEED: "0" } });
rmSync(stdLibURL);
pyodide.mountNodeFS("/sources", sources);
pyodide.mountNodeFS("/target", target);
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
pyodide.globals.get("precompile")(Number(optimize));
if (numpy) {
  pyodide.FS.writeFile("/numpy.zip", gunzipSync(readFileSync(numpy)));
  pyodide.runPython(readFileSync(new URL("record.py", import.meta.url), "utf8"));
  pyodide.globals.get("record")("/numpy.zip");
}
