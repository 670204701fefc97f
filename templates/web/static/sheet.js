// A student's own sheet.

import { keepDraft } from "./drafts.js";

const form = document.getElementById("sheet");
const fields = [...form.elements].filter((each) => each.name.startsWith("q:"));
const names = [...new Set(fields.map((each) => each.name))];

function count() {
  const answered = names.filter((name) => form.elements[name].value.trim()).length;
  document.getElementById("count").textContent = `${answered} of ${names.length} answered.`;
}

keepDraft(form, { delay: 0.8 });
count();
form.addEventListener("input", count);

// Enter moves on. It must never hand in.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  const next = names[names.indexOf(event.target.name) + 1];
  const group = fields.filter((each) => each.name === next);
  (group.find((each) => each.checked) ?? group[0] ?? event.target).focus();
});
