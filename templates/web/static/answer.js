// Marking one answer from the keyboard.

const form = document.getElementById("marking");
const lines = [...form.querySelectorAll("[name=met]")];

// Ticked lines and typed points are two ways to give one mark.
form.addEventListener("input", ({ target }) => {
  if (target.name === "met") form.elements.points.value = "";
  if (target.name === "points") lines.forEach((line) => (line.checked = false));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat && key === "Enter") return event.preventDefault(); // held down, it would mark a whole pile
  if (!target.matches("body, .rubric, .rubric *")) return;
  if (key === "Enter") form.requestSubmit();
  else if (/^[1-9]$/.test(key)) lines[key - 1]?.click();
  else if (key.toLowerCase() === "c") form.elements.comment.focus();
  else if (key === "ArrowLeft" || key === "ArrowRight") {
    document.querySelector(`[rel=${key === "ArrowLeft" ? "prev" : "next"}]`)?.click();
  } else return;
  event.preventDefault();
});
