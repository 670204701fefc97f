// Saving a form as it is typed in. What the server has not yet acknowledged is kept in this browser.

import { ask } from "./requests.js";

const SECONDS_BETWEEN_TRIES = 3;

/** `whole` sends every answer each time, not only those that changed. `onSaved` gets the server's latest reply. */
export function keepDraft(form, { delay, whole = false, onSaved = () => {} }) {
  const address = form.querySelector("[data-draft]").dataset.draft;
  const label = document.getElementById("saving");
  let unsent = remembered();
  let timer, isSending;

  function remembered() {
    try {
      return JSON.parse(localStorage.getItem(address)) ?? {};
    } catch {
      return {};
    }
  }

  function remember() {
    try {
      if (hasUnsent()) localStorage.setItem(address, JSON.stringify(unsent));
      else localStorage.removeItem(address);
    } catch {
      // With storage off, the page itself is the only copy, so leaving it asks first.
      onbeforeunload = hasUnsent() ? (event) => event.preventDefault() : null;
    }
  }

  function hasUnsent() {
    return Object.keys(unsent).length > 0;
  }

  function show(text, isTrouble = false) {
    label.role = isTrouble ? "alert" : null;
    label.className = isTrouble ? "trouble" : "soft";
    if (label.textContent !== text) label.textContent = text;
  }

  function later(seconds) {
    clearTimeout(timer);
    timer = setTimeout(save, seconds * 1000);
  }

  async function save() {
    if (isSending || form.ariaBusy) return later(0.1);
    isSending = true;
    const sent = { ...unsent };
    const body = whole ? new FormData(form) : new FormData();
    Object.entries(sent).forEach(([name, text]) => body.set(name, text));
    try {
      const reply = await ask(address, body, { signal: AbortSignal.timeout(15000) });
      Object.keys(sent).forEach((name) => unsent[name] === sent[name] && delete unsent[name]);
      remember();
      if (!hasUnsent()) show("Saved.");
      onSaved(reply, sent, unsent);
    } catch (error) {
      show(`${error.status ? error.message : "There is no connection."} Your typing is kept in this browser.`, true);
      later(SECONDS_BETWEEN_TRIES);
    }
    isSending = false;
  }

  form.addEventListener("input", ({ target }) => {
    if (!target.name.startsWith("q:")) return;
    unsent[target.name] = target.value;
    remember();
    if (!label.role) show("Saving…");
    later(delay);
  });
  form.addEventListener("sent", () => {
    clearTimeout(timer);
    unsent = {};
    remember();
  });
  document.addEventListener("visibilitychange", () => document.hidden && hasUnsent() && save());

  Object.entries(unsent).forEach(([name, text]) => form.elements[name] && (form.elements[name].value = text));
  if (hasUnsent()) save();
  return { save };
}
