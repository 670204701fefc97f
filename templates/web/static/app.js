// What any page may use: forms that are sent in place, drop zones, and things that update by themselves.

import { UNREACHABLE, ask } from "./requests.js";

const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));

function tell(form, message, kind = "bad") {
  form.querySelector(".told")?.remove();
  if (!message) return;
  const note = Object.assign(document.createElement("p"), { className: `note told lines ${kind}`, textContent: message });
  note.setAttribute("role", kind === "bad" ? "alert" : "status");
  const zone = form.querySelector(".drop");
  if (zone) zone.after(note);
  else (form.querySelector("[data-refusal]") ?? form).append(note);
  note.scrollIntoView({ block: "nearest" });
}

function tooLarge(form) {
  const chooser = form.querySelector("input[type=file]");
  const most = Number(chooser?.dataset.mostBytes);
  if (!chooser || [...chooser.files].reduce((sum, file) => sum + file.size, 0) <= most) return "";
  return `That is more than ${(most / 2 ** 20).toLocaleString("en")} MB, the limit here. Send less at once. ` +
    "A notebook gets smaller if you clear its outputs.";
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-send]") || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const chooser = form.querySelector("input[type=file]");
  form.ariaBusy = "true";
  tell(form, chooser?.files.length ? "Sending…" : "", "");
  try {
    if (tooLarge(form)) throw new Error(tooLarge(form));
    const { next } = await ask(form.action, new FormData(form, submitter));
    form.dispatchEvent(new Event("sent"));
    location.assign(next);
  } catch (error) {
    tell(form, error.message);
    form.ariaBusy = null;
    if (chooser) chooser.value = ""; // so that the same file can be chosen again
  }
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// The whole page is the drop zone, because a file that missed it would be opened in the page's place.
const chooser = document.querySelector(".drop input");
if (chooser) {
  chooser.addEventListener("change", () => chooser.files.length && chooser.form.requestSubmit());
  const hover = (isOver) => chooser.parentElement.classList.toggle("over", isOver);
  const onFiles = (type, act) =>
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      act(event.dataTransfer);
    });
  onFiles("dragover", () => hover(true));
  onFiles("dragleave", () => hover(false));
  onFiles("drop", ({ files, items }) => {
    hover(false);
    chooser.closest("details")?.setAttribute("open", "");
    if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return tell(chooser.form, "That is a folder. Drop the files that are in it, or a zip of it.");
    }
    if (files.length > 1 && !chooser.multiple) return tell(chooser.form, "Drop one file at a time.");
    chooser.files = files;
    chooser.form.requestSubmit();
  });
}

document.querySelector("[data-print]")?.addEventListener("click", () => print());

/** Follow a job or a hand-in, and load the page again when it is over. */
async function watch(place) {
  const [stage, count, bar] = ["[data-stage]", "[data-count]", "progress"].map((each) => place.querySelector(each));
  for (let wait = 0.5; ; wait = Math.min(wait * 1.2, bar ? 0.5 : 2)) {
    await pause(wait);
    let said;
    try {
      const now = await ask(place.dataset.watch);
      if (now.finished) return location.reload();
      said = now.stage ?? "";
      if (bar && now.total) Object.assign(bar, { max: now.total, value: now.done });
      else bar?.removeAttribute("value");
      if (count) count.textContent = now.total ? `${Math.round((100 * now.done) / now.total)}%` : "";
    } catch (error) {
      said = error.message;
    }
    if (stage.textContent !== said) stage.textContent = said;
  }
}
document.querySelectorAll("[data-watch]").forEach(watch);

/** Fetch a part of the page every few seconds, and keep the keyboard's place in it. */
async function keepLive(place) {
  const trouble = document.getElementById("live-trouble");
  const stops = () => [...place.querySelectorAll("a, button")];
  for (let shown = ""; ; ) {
    await pause(3);
    if (document.hidden || place.querySelector("[aria-busy]")) continue;
    const response = await fetch(place.dataset.live).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    trouble.hidden = html !== null;
    trouble.textContent = response ? "This has stopped updating. Reload the page." : UNREACHABLE;
    const plain = html?.replaceAll(/name="csrf_token" value="[^"]*"/g, "");
    if (html === null || plain === shown) continue;
    const { href, textContent } = place.contains(document.activeElement) ? document.activeElement : {};
    [place.innerHTML, shown] = [html, plain];
    stops().find((each) => each.href === href && each.textContent === textContent)?.focus({ preventScroll: true });
  }
}
document.querySelectorAll("[data-live]").forEach(keepLive);
