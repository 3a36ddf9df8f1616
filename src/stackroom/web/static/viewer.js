// The document beside the screen. A mark is a place in it: { source, words, isRow }.

import { get, latest } from "./api.js";
import { toast } from "./dialogs.js";
import { button, fill, h, iconButton } from "./dom.js";
import { dated, joined, lastName, notice, pageUnit, place } from "./format.js";
import { drawPage } from "./viewer-page.js";
import { drawText } from "./viewer-text.js";

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2, 3];
const pane = document.getElementById("viewer");
const screen = document.getElementById("screen");
const narrow = matchMedia("(max-width: 56rem)");
let view = null;

const load = latest(
  (next) => next && show(next),
  (error) => toast(error.message),
);

/** `marks` are stepped through from `at`. `panel` is shown above the document. */
export function openViewer({
  marks = [],
  at = 0,
  sha256 = marks[at].source.sha256,
  panel,
  onmove,
}) {
  const opener = pane.contains(document.activeElement) ? view.opener : document.activeElement;
  const opened = (about) => ({ about, marks, at, sha256, panel, onmove, opener });
  // A cell of a document that has no text can still be reviewed.
  const whyNoImaged = (error) => {
    if (!panel || error.status !== 400) throw error;
    return { document: { doc: "", title: "Unreadable document" }, warnings: [error.message] };
  };
  load(get(`/documents/${sha256}`).catch(whyNoImaged).then(opened));
}

export function closeViewer() {
  load(null);
  if (!view) return;
  const { opener, onmove } = view;
  const hadFocus = pane.contains(document.activeElement);
  view = null;
  onmove?.(null);
  fill(pane);
  arrange();
  if (hadFocus) (opener.isConnected ? opener : screen).focus();
}

/** A document that has left the library leaves the screen too. */
export function checkViewer() {
  const shown = view;
  if (!shown) return;
  get(`/documents/${shown.sha256}`).catch(
    (error) => error.status === 404 && view === shown && closeViewer(),
  );
}

function arrange() {
  pane.hidden = !view;
  screen.inert = Boolean(view) && narrow.matches;
  document.body.classList.toggle("viewing", Boolean(view));
}

function show(next) {
  view?.onmove?.(null);
  const focused = pane.contains(document.activeElement) && document.activeElement.ariaLabel;
  const { about, marks, at } = next;
  const [mark, line] = [marks[at], about.document];
  const page = line.pages ? (mark?.source.page ?? 1) : null;
  view = { ...next, mark, page, zoom: view?.zoom ?? 1, asText: !about.is_drawn };
  Object.assign(view, {
    tools: h(".tools"),
    body: h(".document", { tabindex: 0, "aria-label": "Its contents" }),
  });
  const names = h(
    "div",
    h("h2", { dir: "auto" }, line.title || lastName(line.doc)),
    h("p.muted", joined(line.doc, dated(line.date))),
  );
  fill(
    pane,
    h(".viewer-head", names, iconButton("close", "Close the document", closeViewer)),
    mark?.words &&
      h(
        ".viewer-quote",
        h(
          "div",
          h("blockquote", { dir: "auto" }, mark.words),
          h("small", joined(place(mark.source), mark.source.ocr && "read by OCR")),
        ),
        marks.length > 1 && stepper(),
      ),
    next.panel,
    about.warnings.map((warning) => notice(warning)),
    about.elements > 0 && [view.tools, view.body],
  );
  arrange();
  if (about.elements) draw();
  refocus(focused, true);
  next.onmove?.(at);
}

function refocus(label, always) {
  const again =
    label &&
    [...pane.querySelectorAll("button:enabled, input")].find((each) => each.ariaLabel === label);
  if (again || label || always) (again || pane).focus({ preventScroll: true });
}

function stepper() {
  const { marks, at, panel, onmove } = view;
  const step = (by) => () => openViewer({ marks, at: at + by, panel, onmove });
  return h(
    ".group",
    iconButton("up", "Previous source", step(-1), { disabled: at === 0 }),
    h("span", `${at + 1} of ${marks.length}`),
    iconButton("down", "Next source", step(1), { disabled: at === marks.length - 1 }),
  );
}

function change(changes) {
  const focused = view.tools.contains(document.activeElement) && document.activeElement.ariaLabel;
  Object.assign(view, { whyNoImage: null }, changes);
  draw();
  refocus(focused, false);
}

function turn(page) {
  const last = view.about.document.pages;
  if (last && Number.isInteger(page)) change({ page: Math.min(Math.max(page, 1), last) });
}

function magnify(by) {
  const zoom = ZOOMS[ZOOMS.indexOf(view.zoom) + by];
  if (zoom && !view.asText) change({ zoom });
}

function draw() {
  const { about, page, zoom, asText } = view;
  const [last, unit] = [about.document.pages, pageUnit(about.document.doc)];
  const number = h("input", {
    value: page,
    inputmode: "numeric",
    "aria-label": `The ${unit} shown`,
    onchange: () => turn(Number(number.value)),
  });
  const mode = (label, text) =>
    button(label, () => change({ asText: text }), "", {
      "aria-pressed": String(asText === text),
      "aria-label": label,
    });
  fill(
    view.tools,
    last &&
      h(
        ".group",
        iconButton("left", `Previous ${unit}`, () => turn(page - 1), { disabled: page === 1 }),
        number,
        h("span", `of ${last}`),
        iconButton("right", `Next ${unit}`, () => turn(page + 1), { disabled: page === last }),
      ),
    !asText &&
      h(
        ".group",
        iconButton("minus", "Zoom out", () => magnify(-1), { disabled: zoom === ZOOMS[0] }),
        h("span", `${zoom * 100}%`),
        iconButton("add", "Zoom in", () => magnify(1), { disabled: zoom === ZOOMS.at(-1) }),
      ),
    about.is_drawn && h(".switch", mode("Page", false), mode("Text", true)),
  );
  const ticket = (view.ticket = {});
  // A total rests on many rows, which are best seen together.
  const here = view.marks.filter(
    (each) => each === view.mark || (each.isRow && each.source.sha256 === view.sha256),
  );
  const job = { ...view, marks: here, isWanted: () => view?.ticket === ticket };
  view.body.ariaBusy = "true";
  (asText ? drawText : drawPage)(job)
    .catch((error) => {
      if (!job.isWanted()) return;
      if (asText) fill(job.body, notice(error.message, ".failure"));
      else
        change({
          asText: true,
          whyNoImage: `${error.message} This is the text that the library holds.`,
        });
    })
    .finally(() => job.isWanted() && (job.body.ariaBusy = null));
}

narrow.addEventListener("change", arrange);
pane.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const scrollsSideways =
    event.target === view.body && view.body.scrollWidth > view.body.clientWidth;
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !scrollsSideways) turn(view.page + by);
  if ("+=-".includes(event.key)) magnify(event.key === "-" ? -1 : 1);
});
