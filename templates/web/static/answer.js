// Marking one answer from the keyboard.

const form = document.getElementById("marking");
const lines = [...form.querySelectorAll("[name=met]")];
const { none } = form.elements;

// Ticked lines, none of them, and typed points are three ways to give one mark.
form.addEventListener("input", ({ target }) => {
  if (target.name === "comment") return;
  if (target.name !== "points") form.elements.points.value = "";
  if (target.name !== "met") lines.forEach((line) => (line.checked = false));
  if (target.name !== "none" && none) none.checked = false;
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat && key === "Enter") return event.preventDefault(); // held down, it would mark a whole pile
  if (!target.matches("body, .rubric, .rubric *")) return;
  if (key === "Enter") form.requestSubmit();
  else if (/^\d$/.test(key)) [none, ...lines][key]?.click();
  else if (key.toLowerCase() === "c") form.elements.comment.focus();
  else if (key === "ArrowLeft" || key === "ArrowRight") {
    document.querySelector(`[rel=${key === "ArrowLeft" ? "prev" : "next"}]`)?.click();
  } else return;
  event.preventDefault();
});
