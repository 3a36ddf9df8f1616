// The parts that answers and reports share: sentences, conflicts, sources and the research.

import { button, h } from "./dom.js";
import {
  capital,
  counted,
  dated,
  figure,
  headingOf,
  labelled,
  notice,
  quoted,
  whence,
} from "./format.js";
import { openViewer } from "./viewer.js";

const SHOWN_MARKS = 6;
const SHOWN_UNREAD = 50;
const ORIGINS = {
  question: "Search",
  split: "Part",
  name: "Name",
  bridge: "Lead",
  memory: "Memory",
  model: "Model's search",
  reword: "Reworded",
  "read on": "Read on",
};

export const markOf = (citation) => ({
  source: citation.source,
  words: quoted(citation),
  isRow: citation.kind === "table",
});

/** Ties a result's numbered marks, within `root`, to the viewer. */
export function citer(citations, root) {
  const marks = citations.map(markOf);
  const onmove = (at) => {
    for (const each of root.querySelectorAll("[data-cites]")) {
      each.classList.toggle(
        "chosen",
        each.dataset.cites.split(" ").includes(String(citations[at]?.id)),
      );
    }
  };
  const get = (id) => citations.find((each) => each.id === id);
  const open = (id) =>
    openViewer({ marks, at: citations.findIndex((each) => each.id === id), onmove });
  const mark = (id) =>
    button(id, () => open(id), ".cite", {
      "aria-label": `Source ${id}`,
      title: get(id).source.doc,
      "data-cites": id,
    });
  const cite = (ids) =>
    h(
      "span.cites",
      ids.slice(0, SHOWN_MARKS).map(mark),
      ids.length > SHOWN_MARKS &&
        button(`+${ids.length - SHOWN_MARKS}`, () => open(ids[SHOWN_MARKS]), ".cite"),
    );
  return { open, cite, get, all: citations };
}

export function paragraphs(sentences, conflicts, cites) {
  const groups = [];
  for (const each of sentences) {
    if (groups.at(-1)?.[0].paragraph === each.paragraph) groups.at(-1).push(each);
    else groups.push([each]);
  }
  return groups.map((group) => [
    h(
      "p.prose",
      { dir: "auto" },
      group.map((each) => [sentence(each, conflicts, cites), " "]),
    ),
    group.filter((each) => each.formula).map((each) => formula(each, cites)),
  ]);
}

function sentence({ text, origin, citations, ocr }, conflicts, cites) {
  const whole = citations.map(cites.get).find((each) => each.quote === text);
  const words = origin !== "quoted" ? text : whole ? quoted(whole) : `“${labelled(text)}”`;
  // A sentence that rests on the later side, or on every side, needs no warning.
  const disputed = conflicts.find((conflict) => {
    const taken = conflict.citations.filter((id) => citations.includes(id));
    return (
      taken.length && taken.length < conflict.citations.length && !taken.includes(conflict.later)
    );
  });
  return [
    h("span.sentence", { "data-cites": citations.join(" ") }, words),
    cites.cite(citations),
    origin === "inferred" && h("span.tag", "inference"),
    ocr && h("span.tag", "number read by OCR"),
    disputed &&
      h("span.tag.caution", `${disputed.later == null ? "another" : "a later"} source differs`),
  ];
}

function formula({ formula: text, operands, rows }, cites) {
  return h(
    ".formula",
    h("small", rows ? `Computed from ${counted(rows, "row")} of a table` : "Computed"),
    h("code", text),
    operands.length > 0 &&
      h(
        "p",
        operands.map((each) => h("span.operand", each.text, cites.cite([each.citation]))),
      ),
  );
}

export function conflictCards(conflicts, cites) {
  return conflicts.map(({ about, citations, values, later }) =>
    h(
      "section.conflict",
      h("h3", "The sources disagree: ", h("bdi", about)),
      h(
        ".sides",
        citations
          .map(cites.get)
          .map((citation, at) =>
            h(
              citation.id === later ? ".side.later" : ".side",
              h(
                "small",
                dated(citation.source.date) || "Undated",
                citation.id === later && " · the later source",
              ),
              values[at] && h("strong", { dir: "auto" }, values[at]),
              h("p", { dir: "auto" }, quoted(citation), cites.cite([citation.id])),
              h("small", citation.source.doc),
            ),
          ),
      ),
      later == null && h("small", "The dates do not show which source is the later."),
    ),
  );
}

export function sourceList(cites) {
  return h(
    "ol.sources",
    cites.all.map((citation) =>
      h(
        "li",
        button(
          [
            h("span.cite", citation.id),
            h(
              "span",
              h("small", whence(citation.source)),
              h("span.clamped", { dir: "auto" }, quoted(citation)),
            ),
          ],
          () => cites.open(citation.id),
          ".card",
          { "data-cites": citation.id },
        ),
      ),
    ),
  );
}

export function hitList(hits) {
  const marks = hits.map((hit) => ({ source: hit.source }));
  return h(
    "ol.sources",
    hits.map((hit, at) =>
      h(
        "li",
        button(
          h(
            "span",
            h("small", whence(hit.source)),
            h(
              "span.clamped",
              { dir: "auto" },
              labelled(hit.text.slice(headingOf(hit).length), hit.columns) || "A picture",
            ),
          ),
          () => openViewer({ marks, at }),
          ".card",
        ),
      ),
    ),
  );
}

export function fold(summary, ...content) {
  return h("details", h("summary", summary), content);
}

export function researchTree(steps, hasAnswer = true) {
  const isUsed = (step) => hasAnswer && step.chosen;
  const branch = (step) =>
    h(
      isUsed(step) ? "li.taken" : "li",
      h(
        "span.tag",
        step.parents.length || step.origin === "memory"
          ? (ORIGINS[step.origin] ?? capital(step.origin))
          : "Question",
      ),
      h("bdi", step.query),
      isUsed(step) && step.parents.length > 0 && h("span.tag.good", "used"),
      step.found && h("p.clamped", { dir: "auto" }, step.found),
      h("ul", steps.filter((each) => each.parents[0] === step.id && each.id > step.id).map(branch)),
    );
  return h("ul.tree", steps.filter((step) => !step.parents.length).map(branch));
}

export function caveats({ warnings, unread }) {
  const named = unread.filter((each) => each.doc);
  return [
    warnings.map((warning) => notice(warning)),
    unread.length > 0 &&
      fold(
        `${counted(unread.length, "document")} could not be read in full`,
        h(
          "ul.plain",
          named
            .slice(0, SHOWN_UNREAD)
            .map((each) => h("li", h("bdi", each.doc), `: ${each.reason}`)),
          h("li", h("a", { href: "#/library" }, `The library lists all ${figure(unread.length)}.`)),
        ),
      ),
  ];
}
