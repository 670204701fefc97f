// The explorer's page. It sends each press to the server and shows what comes back: it works nothing out itself.
import { ask } from "../requests.js";

const $ = (id) => document.getElementById(id);
const root = $("explorer");
const narrow = matchMedia("(max-width: 44rem)");
const savedAs = `explorer ${location.pathname}${location.search}`;
const parts = {};
let screen = { state: sessionStorage.getItem(savedAs) ?? "" };
let queue = Promise.resolve();
let waiting = 0;
let run = null; // stands for the training run in progress
let wrongGuess = ""; // left in its box; pressing again without changing it reveals the value
let isGuessing = false; // the last press was Enter in the guess box, so the next question starts there too

/** Presses are sent in order, each with the state that the last one left. Gives whether it worked. */
function press(action, name = "", text = "") {
  root.dataset.waiting = ++waiting;
  queue = queue.then(() => send({ action, name, text })).finally(() => (root.dataset.waiting = --waiting));
  return queue;
}

async function send(pressed) {
  try {
    const view = { narrow: narrow.matches, weights: $("weights").open };
    screen = await ask(location.href, { ...pressed, ...view, state: screen.state });
  } catch (error) {
    if (error.status === 409) {
      sessionStorage.removeItem(savedAs);
      if (!screen.view && screen.state) {
        screen = { state: "" }; // what was saved from an earlier visit no longer fits
        return send(pressed);
      }
    }
    tell($("trouble"), error.message);
    return false;
  }
  sessionStorage.setItem(savedAs, screen.state);
  show();
  return true;
}

function tell(element, text) {
  element.textContent = text;
  element.hidden = !text;
}

function show() {
  const focused = document.activeElement;
  root.dataset.view = screen.view;
  for (const [id, html] of Object.entries(screen.parts)) {
    if (parts[id] !== html) $(id).innerHTML = parts[id] = html;
  }
  for (const [id, value] of Object.entries(screen.fields)) {
    const field = $(id);
    if (!(field === focused && field.dataset.isTyping)) field.value = value;
    field.removeAttribute("aria-invalid");
  }
  const chosen = { view: screen.view, data: screen.data, rate: screen.fields["number-rate"] };
  for (const button of root.querySelectorAll("[aria-pressed]")) {
    const { action, name, text } = button.dataset;
    button.setAttribute("aria-pressed", chosen[action] === (name ?? text));
  }
  $("story").hidden = !screen.fitsStory;
  $("lit").hidden = !screen.lit;
  $("lit-label").textContent = screen.lit;
  $("lit-weight").dataset.name = screen.fields.light;
  tell($("trouble"), "");
  tell($("remark"), screen.remark);
  $("remark").className = `note ${screen.tone}`;
  if (!screen.isTraining) $("say").textContent = `${screen.remark} ${screen.path || screen.say}`;
  if (screen.view !== "swift") showStepper(focused);
  if (!focused.isConnected) $(focused.id)?.focus();
  followTheStep();
}

function showStepper(focused) {
  const guess = $("guess");
  if (screen.tone !== "warn") guess.value = "";
  wrongGuess = guess.value;
  guess.hidden = !screen.isAsking;
  labelOnward();
  if (isGuessing && [guess, $("onward")].includes(focused)) {
    (screen.isAsking ? guess : $("onward")).focus();
    guess.select();
  }
  $("panel").scrollTop = screen.isAsking ? 0 : $("panel").scrollHeight;
}

function newGuess() {
  return screen.isAsking && $("guess").value !== wrongGuess ? $("guess").value.trim() : "";
}

function labelOnward() {
  $("onward").textContent = newGuess() ? "Check" : screen.onward;
}

/** A diagram that is larger than its frame moves to keep the value in hand in sight. */
function followTheStep() {
  const frame = $("diagram");
  const now = frame.querySelector(".now")?.getBoundingClientRect();
  const room = frame.getBoundingClientRect();
  if (now && (now.left < room.left || now.right > room.right)) frame.scrollLeft += now.x - room.x - room.width / 2;
  if (now && (now.top < room.top || now.bottom > room.bottom)) frame.scrollTop += now.y - room.y - room.height / 2;
}

function setRun(value) {
  run = value;
  $("train").textContent = run ? "Stop" : $("train").dataset.label;
}

async function train() {
  const mine = {};
  setRun(mine);
  while (run === mine) {
    const began = performance.now();
    if (!(await press("train")) || !screen.isTraining) break;
    await new Promise((done) => setTimeout(done, screen.pause - (performance.now() - began)));
  }
  if (run === mine) setRun(null);
}

$("train").addEventListener("click", () => {
  if (!run) return train();
  setRun(null);
  press("look");
});

root.addEventListener("click", ({ target }) => {
  const pressed = target.closest("button[data-action], svg [data-name]");
  if (!pressed) return;
  const { action, name, text } = pressed.dataset;
  if (["view", "restart"].includes(action)) setRun(null);
  if (action) return press(action, name, text);
  const field = $(`number-${name}`);
  if (field?.closest("details")) $("weights").open = true;
  field?.focus();
  field?.select();
});

root.addEventListener("input", ({ target }) => {
  if (target.matches("input.number")) target.dataset.isTyping = "yes";
  if (target.id === "guess") labelOnward();
});

root.addEventListener("change", async ({ target }) => {
  const { action, name } = target.dataset;
  delete target.dataset.isTyping;
  if (!action) return;
  const worked = await (target.matches("select") ? press(action, target.value) : press(action, name, target.value));
  if (!worked) target.setAttribute("aria-invalid", "true");
});

$("stepper").addEventListener("submit", (event) => {
  event.preventDefault();
  if (document.activeElement === $("guess")) isGuessing = true;
  press("next", "", newGuess());
});
$("onward").addEventListener("pointerdown", () => (isGuessing = false));

$("wording")?.addEventListener("submit", (event) => {
  event.preventDefault();
  press("word", "", $("word").value);
});

// A presenter's clicker sends Page Up and Page Down.
const STEPS = { ArrowRight: "next", PageDown: "next", ArrowLeft: "previous", PageUp: "previous" };
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (key === "Escape" && screen.lit) press("light");
  const hasOwnKeys = target.matches("input, select") && !(target.id === "guess" && !target.value);
  if (!STEPS[key] || hasOwnKeys || screen.view === "swift") return;
  event.preventDefault();
  if (target.id === "guess") isGuessing = true;
  if (waiting < 3 || !event.repeat) press(STEPS[key]);
});

$("full-screen").hidden = !document.fullscreenEnabled;
$("full-screen").addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()));
$("weights").addEventListener("toggle", () => press("look"));
narrow.addEventListener("change", () => press("look"));
setRun(null);
press("look");
