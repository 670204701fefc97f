// The grid of readings. One key confirms a screenful, so it holds only what fits in the window.

import { ask } from "../requests.js";

const form = document.querySelector("#grid");
if (form) start();

function start() {
  const all = [...form.querySelectorAll(".readings input")];
  const refusal = form.querySelector("#refusal");
  const cardOf = (box) => box.closest("li");
  const shown = () => all.filter((box) => !cardOf(box).hidden);
  const isUnread = (box) => box.value.includes("?");
  const isChanged = (box) => box.value !== box.defaultValue;
  let justTyped = false;
  let isSending = false;

  function fit() {
    for (const box of all) cardOf(box).hidden = false;
    const floor = innerHeight - form.querySelector(".keys").offsetHeight;
    const fitting = all.filter((box) => cardOf(box).getBoundingClientRect().bottom + scrollY <= floor).length;
    const count = Math.max(fitting, 1, all.findLastIndex((box) => isChanged(box) || box === document.activeElement) + 1);
    all.forEach((box, at) => (cardOf(box).hidden = at >= count));
    show();
  }

  function show() {
    for (const box of all) {
      box.classList.toggle("unread", isUnread(box));
      box.classList.toggle("changed", isChanged(box));
    }
    const count = shown().filter((box) => !isUnread(box)).length;
    form.querySelector("#count").textContent = count === 1 ? "this one" : count ? `these ${count}` : "none, and go on";
  }

  function moveTo(box) {
    justTyped = false;
    box?.focus();
    box?.select();
  }

  function refuse(message) {
    refusal.textContent = message;
    refusal.hidden = false;
    isSending = false;
  }

  async function confirm() {
    if (isSending) return;
    const boxes = shown();
    const pictures = boxes.filter((box) => !isUnread(box)).map((box) => cardOf(box).querySelector("img"));
    if (pictures.some((picture) => !picture.naturalWidth)) {
      return refuse("Not every picture has loaded. Wait for them, or type ? beside one to leave it for later.");
    }
    isSending = true;
    try {
      const reply = await ask(form.dataset.url, Object.fromEntries(boxes.map((box) => [box.name, box.value])));
      if (reply.next) return location.assign(reply.next);
      const refused = boxes.filter((box) => box.name in reply.refused);
      for (const box of refused) box.setAttribute("aria-invalid", "true");
      refuse(`${reply.refused[refused[0].name]} Nothing was confirmed.`);
      moveTo(refused[0]);
    } catch (error) {
      refuse(error.message);
    }
  }

  function onKey(event) {
    const boxes = shown();
    const box = event.target;
    const at = boxes.indexOf(box);
    if (at < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const columns = boxes.filter((each) => cardOf(each).offsetTop === cardOf(box).offsetTop).length;
    const steps = { ArrowUp: -columns, ArrowDown: columns };
    if (box.selectionStart === 0) steps.ArrowLeft = -1;
    if (box.selectionEnd === box.value.length) steps.ArrowRight = 1;
    if (event.key in steps) {
      moveTo(boxes[Math.min(at + steps[event.key], boxes.length - 1)]);
    } else if (event.key.toLowerCase() === "p") {
      cardOf(box).querySelector("a").click();
    } else if (event.key === "Enter") {
      // Enter after typing only ends the typing, and a key that is held down must not confirm the next screen unseen.
      const next = boxes.slice(at + 1).find(isUnread) ?? (justTyped ? (boxes[at + 1] ?? box) : null);
      if (next) moveTo(next);
      else if (!event.repeat) confirm();
    } else {
      return;
    }
    event.preventDefault();
  }

  form.addEventListener("keydown", onKey);
  form.addEventListener("input", (event) => {
    justTyped = true;
    event.target.removeAttribute("aria-invalid");
    show();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    confirm();
  });
  addEventListener("resize", fit);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  document.fonts.ready.then(fit);
  fit();
  moveTo(all[0]);
}
