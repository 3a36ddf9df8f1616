"use strict";
// Without this script a citation is a link to the list of sources, which holds the same things.
const [panel, title, shown, enlarge, contents] = ["panel", "panel-title", "shown", "enlarge", "contents"].map(
  (id) => document.getElementById(id),
);
const marks = [...document.querySelectorAll("a.cite")];
const narrow = matchMedia("(width < 60rem)");
const roomy = matchMedia("(width >= 78rem)"); // The contents stand beside the text.
const MARGIN = 8; // Pixels between a highlight and the edge of its frame.
let current = null; // The mark whose source is shown.
let goingBack = false;

const frame = () => shown.querySelector(".original");
const isEnlarged = () => panel.classList.contains("enlarged");

// The reader's place

function inView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

// The mark, unless the reader has scrolled on from it.
function place() {
  if (inView(current)) return current;
  const visible = [...document.querySelectorAll("main > :not(nav, ol), .sources > li")].filter(inView);
  return visible.find((block) => block.getBoundingClientRect().top >= 0) ?? visible[0] ?? current;
}

function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

// Opening and closing the panel reflows the text; the reader's line stays where it was.
function keepingInPlace(element, change) {
  const top = element.getBoundingClientRect().top;
  change();
  scrollBy(0, element.getBoundingClientRect().top - top);
}

// The highlight

function highlight() {
  const boxes = [...frame().querySelectorAll("rect, mark")].map((part) => part.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  return { left, top, width: right - left, height: bottom - top };
}

// The page is drawn as large as it is wanted, but never so large that the highlight is cut off.
function fit() {
  const view = frame();
  const sheet = view.querySelector(".sheet");
  if (sheet) {
    view.style.removeProperty("--sheet");
    const plain = sheet.getBoundingClientRect().width;
    let width = isEnlarged() ? Math.max(plain, Math.min(3 * plain, 1600)) : plain;
    // More than once, since scroll bars come and go, and the gaps between pages do not scale.
    for (let round = 0; round < 3; round++) {
      view.style.setProperty("--sheet", `${width}px`);
      const quote = highlight();
      const room = (length) => Math.max(length - 2 * MARGIN, 1);
      width *= Math.min(1, room(view.clientWidth) / quote.width, room(view.clientHeight) / quote.height);
    }
  }
  const quote = highlight();
  const corner = view.getBoundingClientRect();
  view.scrollBy(
    quote.left - corner.left - Math.max(0, (view.clientWidth - quote.width) / 2),
    quote.top - corner.top - Math.max(MARGIN, (view.clientHeight - quote.height) / 3),
  );
}

function setEnlarged(enlarged) {
  enlarge.setAttribute("aria-pressed", panel.classList.toggle("enlarged", enlarged));
}

// The panel

function show(mark) {
  current?.setAttribute("aria-expanded", "false");
  current = mark;
  mark.setAttribute("aria-expanded", "true");
  const parts = document.querySelector(mark.hash).querySelectorAll(".reference, blockquote, .original, .code");
  const hadFocus = shown.contains(document.activeElement);
  shown.replaceChildren(...[...parts].map((part) => part.cloneNode(true)));
  frame().tabIndex = 0;
  title.textContent = mark.getAttribute("aria-label");
  enlarge.hidden = !shown.querySelector(".sheet");
  if (enlarge.hidden) setEnlarged(false);
  if (hadFocus) focusOn(title);
  if (!panel.open) keepingInPlace(mark, () => (narrow.matches ? panel.showModal() : panel.show()));
  if (!inView(mark)) mark.scrollIntoView({ block: "center" });
  fit();
}

function hide() {
  const reading = place();
  keepingInPlace(reading, () => panel.close());
  setEnlarged(false);
  current.setAttribute("aria-expanded", "false");
  current = null;
  focusOn(reading);
}

// The open panel is one entry of the history, so that Back closes it.
function remember() {
  if (goingBack) return;
  const state = { mark: marks.indexOf(current) };
  if (history.state) return history.replaceState(state, "");
  history.scrollRestoration = "manual"; // Or Back would also undo the reading done since.
  history.pushState(state, "");
  history.scrollRestoration = "auto";
}

function followHistory() {
  if (goingBack) {
    goingBack = false;
    if (current) remember(); // Another was opened before the browser had gone back.
  } else if (marks[history.state?.mark]) {
    show(marks[history.state.mark]);
    focusOn(title);
  } else if (current) {
    hide();
  }
  // Only once the browser has passed over this entry's position; a reload should still restore it.
  setTimeout(() => (history.scrollRestoration = "auto"), 100);
}

function dismiss() {
  if (!current) return;
  hide();
  if (history.state && !goingBack) {
    goingBack = true;
    history.back();
  }
}

function step(by) {
  show(marks.at((marks.indexOf(current) + by) % marks.length));
  remember();
}

// Keys, wheels and fingers in the panel

// The panel is last in the document, but to the reader it stands beside its mark.
function tab(event) {
  const stops = [...panel.querySelectorAll("button:not([hidden]), .original")];
  const ends = event.shiftKey ? [title, stops[0], panel] : [stops.at(-1)];
  if (!ends.includes(event.target)) return;
  event.preventDefault();
  const coversText = narrow.matches || isEnlarged();
  focusOn(coversText ? stops.at(event.shiftKey ? -1 : 0) : place());
}

function scrollByKey(event) {
  const view = event.target.closest("blockquote") ?? frame();
  const page = 0.9 * view.clientHeight;
  const distance = {
    ArrowUp: -40,
    ArrowDown: 40,
    PageUp: -page,
    PageDown: page,
    Home: -view.scrollHeight,
    End: view.scrollHeight,
    " ": event.target.matches("button") ? 0 : event.shiftKey ? -page : page,
  }[event.key];
  if (!distance || event.altKey) return;
  event.preventDefault();
  view.scrollBy(0, distance);
}

// `overscroll-behavior` holds a gesture only within something that has room to scroll.
function holdGesture(event) {
  const zooming = event.ctrlKey || event.touches?.length > 1 || visualViewport.scale > 1;
  const view = event.target.closest(".original, blockquote");
  const scrolls = view && (view.scrollHeight > view.clientHeight || view.scrollWidth > view.clientWidth);
  if (!zooming && !scrolls && event.cancelable) event.preventDefault();
}

for (const mark of marks) {
  mark.setAttribute("aria-haspopup", "dialog");
  mark.setAttribute("aria-expanded", "false");
  mark.addEventListener("click", (event) => {
    event.preventDefault();
    show(mark);
    remember();
    focusOn(title);
  });
}
document.getElementById("close").addEventListener("click", dismiss);
document.getElementById("previous").addEventListener("click", () => step(-1));
document.getElementById("next").addEventListener("click", () => step(1));
enlarge.addEventListener("click", () => {
  setEnlarged(!isEnlarged());
  fit();
});
panel.addEventListener("cancel", dismiss);
panel.addEventListener("keydown", (event) => (event.key === "Tab" ? tab(event) : scrollByKey(event)));
for (const gesture of ["wheel", "touchmove"]) panel.addEventListener(gesture, holdGesture, { passive: false });
narrow.addEventListener("change", dismiss);
addEventListener("keydown", (event) => event.key === "Escape" && dismiss());
addEventListener("resize", () => current && fit());
addEventListener("popstate", followHistory);
if (history.state) followHistory();
if (contents) {
  contents.open = roomy.matches;
  roomy.addEventListener("change", () => (contents.open = roomy.matches));
}
