// A click on a scanned picture shows its whole page.

const viewer = document.querySelector("#viewer");
const picture = viewer.querySelector("img");
const sheet = viewer.querySelector("#whole-sheet");
let turns = 0;

function turnTo(quarters) {
  turns = quarters % 4;
  picture.style.rotate = `${turns * 90}deg`;
  // On its side it must still fit the width.
  picture.style.scale = turns % 2 ? Math.min(picture.width / picture.height, 1) : 1;
}

for (const link of document.querySelectorAll("a[data-view]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    picture.removeAttribute("src"); // or the last page would show until this one loads
    picture.src = link.href;
    sheet.hidden = !link.dataset.sheet;
    sheet.href = link.dataset.sheet ?? "";
    turnTo(0);
    viewer.showModal();
  });
}
viewer.querySelector("#turn").addEventListener("click", () => turnTo(turns + 1));
