
"use strict";
const words = new Intl.Collator(undefined, { numeric: true });

function sort(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const compare = heading.classList.contains("figures")
    ? (a, b) => (a.dataset.order ?? 0) - (b.dataset.order ?? 0)
    : (a, b) => words.compare(a.textContent, b.textContent);
  const column = heading.cellIndex;
  body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (heading) sort(heading);
});

// Paper cannot be unfolded.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("#the-rules details:not([open]), #assumptions details:not([open])")];
  for (const fold of folded) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of folded) fold.open = false;
});
