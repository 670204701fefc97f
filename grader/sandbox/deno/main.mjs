// Passes lines between the grader and the notebook's thread. It stays free to end the process when the grader goes.
const notebook = new Worker(import.meta.resolve("./notebook.mjs"), { type: "module" });
const output = Deno.stdout.writable.getWriter();
const encoder = new TextEncoder();

notebook.onerror = () => Deno.exit(1);
notebook.onmessage = ({ data }) => {
  output.write(encoder.encode(`${data}\n`));
};

let unfinished = "";
for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop();
  for (const line of lines) notebook.postMessage(line);
}
Deno.exit(0);
