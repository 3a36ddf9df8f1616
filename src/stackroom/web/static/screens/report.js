// A finished report.

import { h } from "../dom.js";
import { downloadButton } from "../download.js";
import {
  caveats,
  citer,
  conflictCards,
  fold,
  paragraphs,
  researchTree,
  sourceList,
} from "../findings.js";
import { capital, counted, dated, isFigure, joined } from "../format.js";

export function reportView(job, root) {
  const report = job.result;
  const cites = citer(report.citations, root);
  const documents = new Set(report.citations.map((each) => each.source.sha256)).size;
  const drawnOn =
    documents > 0 &&
    `${counted(report.citations.length, "citation")} from ${counted(documents, "document")}`;
  const researched = report.sections.filter((section) => section.tree.length);
  return h(
    "article.report",
    h("h1", { dir: "auto" }, report.title),
    h(
      ".row.report-byline",
      h("p.muted", joined(dated(report.created), drawnOn)),
      downloadButton(job),
    ),
    caveats(report),
    !report.sections.length && h("p.prose", "Nothing was found in the documents on this."),
    report.sections.map((section) => [
      h("h2", { dir: "auto" }, section.heading),
      paragraphs(section.sentences, report.conflicts, cites),
      !section.sentences.length &&
        !section.exhibits.length &&
        h("p.muted", "Nothing was found in the documents on this."),
      section.exhibits.map((each) => exhibit(each, cites)),
    ]),
    report.conflicts.length > 0 && [
      h("h2", "Where the sources disagree"),
      conflictCards(report.conflicts, cites),
    ],
    report.open_questions.length > 0 && [
      h("h2", "Open questions"),
      h(
        "ul.prose",
        report.open_questions.map((each) => h("li", { dir: "auto" }, each)),
      ),
    ],
    h(
      ".appendix",
      documents > 0 && fold(counted(report.citations.length, "source"), sourceList(cites)),
      researched.length > 0 &&
        fold(
          "Research",
          researched.map((each) => [h("h3.label", each.heading), researchTree(each.tree)]),
        ),
    ),
  );
}

function exhibit(shown, cites) {
  const {
    kind,
    origin,
    caption,
    citations,
    columns,
    rows,
    picture,
    rows_left_out: leftOut,
  } = shown;
  const title = caption.trim() || capital(origin === "quoted" ? kind : origin);
  const isByRow = origin === "quoted" && rows.length === citations.length;
  const citedAt = (row, at) =>
    origin === "quoted"
      ? isByRow && at === 0
        ? [citations[row]]
        : []
      : (shown.cell_citations[row]?.[at] ?? []);
  const isNumeric = (at) =>
    origin === "quoted" &&
    at > 0 &&
    2 * rows.filter((row) => isFigure(row[at] ?? "")).length > rows.length;
  const cell = (tag, at, ...content) =>
    h(isNumeric(at) ? `${tag}.number` : tag, { dir: "auto" }, content);
  // PNG and JPEG in base64 start differently.
  const src =
    picture && `data:image/${picture.startsWith("iVBOR") ? "png" : "jpeg"};base64,${picture}`;
  return h(
    "figure",
    h(
      "figcaption",
      { dir: "auto" },
      title,
      origin === "quoted" && !isByRow && cites.cite(citations),
    ),
    src && h("img", { src, alt: title }),
    rows.length > 0 &&
      h(
        ".wide",
        h(
          "table",
          columns.some(Boolean) &&
            h(
              "tr",
              columns.map((name, at) => cell("th", at, name)),
            ),
          rows.map((cells, row) =>
            h(
              "tr",
              cells.map((text, at) => cell("td", at, text, cites.cite(citedAt(row, at)))),
            ),
          ),
        ),
      ),
    leftOut > 0 && h("small", `Not shown: ${counted(leftOut, "more row")}.`),
  );
}
