// Run once, with no student code: saves the memory of a Python that has imported all that a notebook starts with.
import { LIBRARIES, startPython, WHEEL } from "./python.mjs";

const pyodide = await startPython({ _makeSnapshot: true });
pyodide.FS.writeFile("/guest.zip", Deno.readFileSync("guest.zip"));
pyodide.runPython(`
import gc, sys, zipfile
with zipfile.ZipFile("${WHEEL}") as wheel:
    wheel.extractall("${LIBRARIES}", [name for name in wheel.namelist() if name.endswith(".py") and "/tests/" not in name])
sys.path += ["${LIBRARIES}", "/guest.zip"]
import guest.interpreter, numpy.fft, numpy.linalg, statistics
del sys.path[-2:]
# The unpacked files are not in the snapshot, so the rest of NumPy is imported straight from its wheel.
for name, module in list(sys.modules.items()):
    if name.startswith("numpy") and "__path__" in vars(module):
        module.__path__ = [folder.replace("${LIBRARIES}", "${WHEEL}") for folder in module.__path__]
gc.collect()
gc.freeze()
`);
Deno.writeFileSync("snapshot.bin", pyodide.makeMemorySnapshot());
