"use strict";
// Without this script a citation is a link to the list of sources, which holds the same things.
const [panel, title, shown, enlarge] = ["panel", "panel-title", "shown", "enlarge"].map((id) =>
  document.getElementById(id),
);
const marks = [...document.querySelectorAll("a.cite")];
const narrow = matchMedia("(width < 60rem)");
let current = null;

// Opening and closing the panel reflows the text; the reader's line stays where it was.
function keepingInPlace(mark, change) {
  const top = mark.getBoundingClientRect().top;
  change();
  scrollBy(0, mark.getBoundingClientRect().top - top);
}

function centreQuote() {
  const frame = shown.querySelector(".original");
  const quote = frame.querySelector("rect, mark").getBoundingClientRect();
  const view = frame.getBoundingClientRect();
  frame.scrollBy(
    quote.left - view.left - Math.max(16, (view.width - quote.width) / 2),
    quote.top - view.top - Math.max(16, (view.height - quote.height) / 3),
  );
}

function show(mark) {
  current?.setAttribute("aria-expanded", "false");
  current = mark;
  mark.setAttribute("aria-expanded", "true");
  const parts = document.querySelector(mark.hash).querySelectorAll(".reference, blockquote, .original, .code");
  shown.replaceChildren(...[...parts].map((part) => part.cloneNode(true)));
  shown.querySelector(".original").tabIndex = 0;
  title.textContent = mark.getAttribute("aria-label");
  enlarge.hidden = !shown.querySelector(".sheet");
  if (!panel.open) keepingInPlace(mark, () => (narrow.matches ? panel.showModal() : panel.show()));
  centreQuote();
}

function hide() {
  keepingInPlace(current, () => panel.close());
  current.setAttribute("aria-expanded", "false");
  current.focus({ preventScroll: true });
}

function step(by) {
  show(marks.at((marks.indexOf(current) + by) % marks.length));
  current.scrollIntoView({ block: "center" });
}

for (const mark of marks) {
  mark.setAttribute("aria-haspopup", "dialog");
  mark.setAttribute("aria-expanded", "false");
  mark.addEventListener("click", (event) => {
    event.preventDefault();
    show(mark);
    title.focus({ preventScroll: true });
  });
}
document.getElementById("close").addEventListener("click", hide);
document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
enlarge.addEventListener("click", () => {
  enlarge.setAttribute("aria-pressed", shown.classList.toggle("enlarged"));
  centreQuote();
});
panel.addEventListener("cancel", hide);
narrow.addEventListener("change", () => panel.open && hide());
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && panel.open) hide();
});
