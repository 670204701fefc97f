// Typing in a paper sheet from the keyboard. The server works out every mark.

import { keepDraft } from "./drafts.js";

const form = document.getElementById("paper");
const confirmButton = document.getElementById("confirm");
const { blank } = form.querySelector("[data-blank]").dataset;
const boxes = [...form.querySelectorAll("[data-question] input")];
const rowOf = (box) => box.closest("tr");
const KINDS = { right: "good", "follow-through": "good", wrong: "bad", "needs-teacher": "warn" };
let points = "";

function count() {
  const entered = boxes.filter((box) => box.value.trim()).length;
  document.getElementById("count").textContent = `${entered} of ${boxes.length} entered${points}.`;
}

function showMarks({ marks, keys, score }, sent, unsent) {
  for (const box of boxes.filter((each) => !(each.name in unsent))) {
    const row = rowOf(box);
    const [badge, why] = row.lastElementChild.children;
    const mark = marks[row.dataset.question];
    row.dataset.key = keys[row.dataset.question] ?? "";
    row.querySelector(".key").textContent = row.dataset.key.replace("-", "−");
    Object.assign(badge, { hidden: !mark, className: `badge ${KINDS[mark?.status] ?? ""}`, textContent: mark?.word });
    why.textContent = mark?.why ?? "";
  }
  points = `, earning ${score}`;
  count();
}

function fill(box, text) {
  if (box.value.trim() || !text) return;
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function go(box) {
  (box ?? confirmButton).focus({ preventScroll: true });
  box?.select();
  box?.scrollIntoView({ block: "center" });
}

form.addEventListener("keydown", (event) => {
  const box = event.target;
  const at = boxes.indexOf(box);
  const isEnter = event.key === "Enter";
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (box === confirmButton) {
    if (event.key === "ArrowUp") go(boxes.at(-1));
    else if (!event.repeat || !(isEnter || event.key === " ")) return; // a key that is held down must not confirm
  } else if (at < 0) {
    if (!isEnter) return;
    go(boxes[0]);
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    go(boxes[Math.max(at + (event.key === "ArrowUp" ? -1 : 1), 0)]);
  } else if (isEnter || (event.key === " " && box.selectionEnd - box.selectionStart === box.value.length)) {
    const rest = event.shiftKey ? boxes.slice(at).filter((each) => each.closest("tbody") === box.closest("tbody")) : [box];
    if (!isEnter) box.value = "";
    rest.forEach((each) => fill(each, isEnter ? rowOf(each).dataset.key : blank));
    go(rest.find((each) => !each.value.trim()) ?? boxes[at + rest.length]);
  } else return;
  event.preventDefault();
});

const draft = keepDraft(form, { delay: 0.2, whole: true, onSaved: showMarks });
form.addEventListener("input", count);
count();
if (boxes.some((box) => box.value)) draft.save();
const first = form.querySelector("#student") ?? boxes.find((box) => !box.value) ?? boxes[0];
first?.focus();
first?.select();
