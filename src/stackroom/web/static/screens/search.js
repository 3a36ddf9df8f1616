// Passages, table rows and pictures that match some words.

import { latest, post } from "../api.js";
import { button, fill, h, marked, refill } from "../dom.js";
import { counted, headingOf, isFigure, lastName, notice, whence } from "../format.js";
import { scopeBar, sharedScope } from "../scope.js";
import { state } from "../state.js";
import { emptyLibrary } from "../status.js";
import { openViewer } from "../viewer.js";

const [FIRST, MOST] = [20, 100];
const LEAD = 90; // Characters before the first match.
let query = ""; // Outlasts a visit to another screen.

export function searchScreen() {
  const results = h(".results");
  const hint = "Search the documents";
  const input = h("input", {
    type: "search",
    value: query,
    placeholder: hint,
    "aria-label": hint,
    "data-main": true,
  });
  let count = FIRST;

  const settle = (key, build) => {
    results.ariaBusy = null;
    refill(results, key, build);
  };
  const load = latest(
    (found) => settle(found, () => (found ? listed(found) : advice())),
    (error) => settle(error.message, () => notice(error.message, ".failure")),
  );
  function search(k = FIRST) {
    count = k;
    results.ariaBusy = "true";
    load(query && state.documents ? post("/search", { query, k, scope: sharedScope }) : null);
  }

  function listed({ hits, marks: matches, warnings }) {
    const marks = hits.map((hit) => ({ source: hit.source }));
    const onmove = (at) =>
      results
        .querySelectorAll(".hit")
        .forEach((each, n) => each.classList.toggle("chosen", n === at));
    const cards = hits.map((hit, at) =>
      h(
        "li",
        card(hit, matches[at], () => openViewer({ marks, at, onmove })),
      ),
    );
    return [
      warnings.map((warning) => notice(warning)),
      h(
        "p.muted",
        { role: "status" },
        hits.length
          ? `${counted(hits.length, "result")}, best first`
          : "Nothing was found. Try other words, or look more widely.",
      ),
      h(sharedScope.kind === "figure" ? "ol.hits.gallery" : "ol.hits", cards),
      hits.length === count &&
        count < MOST &&
        button("Show more", () => search(Math.min(count * 2, MOST)), ".more"),
    ];
  }

  const onsubmit = (event) => {
    event.preventDefault();
    query = input.value.trim();
    search();
  };
  const scope = scopeBar(sharedScope, { kinds: true, onchange: () => search() });
  const page = [
    h(
      "form.search",
      { onsubmit, role: "search" },
      h(".entry", input, h("button.primary", "Search")),
      scope,
    ),
    results,
  ];
  const column = h(".column");
  let wasEmpty;

  function update(changed) {
    if (wasEmpty !== !state.documents) fill(column, state.documents ? page : emptyLibrary());
    wasEmpty = !state.documents;
    // Results must not outlive their documents. An ingest changes the register every few seconds.
    if (
      changed.register &&
      !(results.firstChild && state.jobs.some((job) => job.kind === "ingest"))
    )
      search(count);
  }
  return { element: h(".scroller", column), update };
}

function advice() {
  return h(
    ".blank",
    h("h1", "Search by words and by meaning"),
    h(
      "p",
      "It finds passages, rows of tables and pictures. Put a phrase in double quotes to match it exactly.",
    ),
  );
}

function card(hit, matches, open) {
  const heading = (hit.kind === "table" && hit.caption) || hit.section.at(-1);
  const others = [...new Set(hit.similar.map((source) => source.doc))];
  return h(
    ".hit",
    { onclick: () => getSelection().isCollapsed && open() },
    hit.kind === "figure" && thumbnail(hit),
    h(
      "div",
      h(
        "h2",
        h("button.link", { type: "button", dir: "auto" }, hit.title || lastName(hit.source.doc)),
      ),
      h("small", whence(hit.source)),
      ![hit.title, hit.source.anchor].includes(heading) &&
        hit.kind !== "figure" &&
        h("small.clamped.heading", { dir: "auto" }, heading),
      hit.kind === "table"
        ? row(hit, matches)
        : h("p.clamped", { dir: "auto" }, excerpt(hit, matches)),
      others.length > 0 && h("small", `Much the same in ${others.join(", ")}`),
    ),
  );
}

function thumbnail({ source, caption }) {
  const src = `/api/documents/${source.sha256}/pictures/${source.element}`;
  const image = h("img", {
    src,
    alt: caption || "A picture",
    loading: "lazy",
    onerror: () => image.remove(),
  });
  return image;
}

/** It starts shortly before the stretch that has the most matches. */
function excerpt(hit, matches) {
  const [letters, opening] = [Array.from(hit.text), Array.from(headingOf(hit)).length];
  const near = ([from]) =>
    matches.filter(([start]) => start >= from && start < from + 2 * LEAD).length;
  const [first] = matches.reduce(
    (best, each) => (near(each) > near(best) ? each : best),
    matches[0] ?? [0],
  );
  const start = first > opening + 2 * LEAD ? letters.lastIndexOf(" ", first - LEAD) + 1 : opening;
  const shifted = matches.map(([from, to]) => [from - start, to - start]);
  return [
    start > opening && "… ",
    marked(letters.slice(start).join("").replaceAll("\n", " "), shifted),
  ];
}

function row({ text, columns }, matches) {
  const texts = text.split("\t");
  const look = (tag, at) => (at > 0 && isFigure(texts[at] ?? "") ? `${tag}.number` : tag);
  let offset = 0;
  const cells = texts.map((cell, at) => {
    const own = matches.map(([from, to]) => [from - offset, to - offset]);
    offset += Array.from(cell).length + 1;
    return h(look("td", at), { dir: "auto" }, marked(cell, own));
  });
  const head =
    columns.length > 0 &&
    h(
      "tr",
      columns.map((name, at) => h(look("th", at), { dir: "auto" }, name)),
    );
  return h(".wide", h("table", head, h("tr", cells)));
}
