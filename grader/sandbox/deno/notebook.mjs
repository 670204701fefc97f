// The thread in which one notebook runs.
import { startPython } from "./python.mjs";

const pyodide = await startPython({ _loadSnapshot: Deno.readFileSync("snapshot.bin") });
Deno.permissions.revokeSync({ name: "read" });

const never = new Int32Array(new SharedArrayBuffer(4));
// Pyodide's own sleep spins, which would count as work.
pyodide.pyimport("time").sleep = (seconds) => void Atomics.wait(never, 0, 0, seconds * 1000);
const reply = pyodide.runPython("guest.interpreter.Interpreter().reply");
self.onmessage = ({ data }) => self.postMessage(reply(data));
self.postMessage("{}");
