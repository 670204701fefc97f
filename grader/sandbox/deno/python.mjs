// Starts Pyodide with NumPy's compiled modules linked in.
import createModule from "./pyodide.asm.mjs";
import { loadPyodide } from "./pyodide.mjs";

export const LIBRARIES = "/libraries";
export const WHEEL = "/numpy.whl";

export async function startPython(options) {
  const libraries = JSON.parse(Deno.readTextFileSync("libraries.json"));
  // A snapshot holds the memory of these modules but not their code. Linking them before Python starts,
  // in one order, puts them at the same addresses when the snapshot is made and each time it is restored.
  function link() {
    for (const [place, name] of libraries.entries()) {
      const path = `${LIBRARIES}/${name}`;
      this.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      this.FS.writeFile(path, Deno.readFileSync(`${place}.so`), { canOwn: true });
      this.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
    }
    if (options._loadSnapshot) this.growMemory(options._loadSnapshot.length);
  }
  const pyodide = await loadPyodide({
    indexURL: import.meta.dirname,
    createPyodideModule: (settings) => createModule({ ...settings, onRuntimeInitialized: link }),
    env: { PYTHONHASHSEED: "0" },
    _sysExecutable: "python",
    jsglobals: Object.create(null),
    stdin: () => null,
    stdout() {},
    stderr() {},
    ...options,
  });
  pyodide.FS.writeFile(WHEEL, Deno.readFileSync("numpy.whl"), { canOwn: true });
  return pyodide;
}
