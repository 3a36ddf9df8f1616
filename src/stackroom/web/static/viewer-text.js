// A document's stored text: prose, tables with the cited rows marked, and figures.

import { get } from "./api.js";
import { acting } from "./dialogs.js";
import { button, fill, h, marked } from "./dom.js";
import { isFigure, notice } from "./format.js";
import { reveal } from "./viewer-page.js";

const length = (text) => Array.from(text).length;

export async function drawText({ body, sha256, page, about, marks, mark, whyNoImage, isWanted }) {
  const middle = mark?.source.element ?? 0;
  const fetchText = (query) => get(`/documents/${sha256}/text?${query}`);
  const { passages, around } = await fetchText(page ? `page=${page}` : `element=${middle}`);
  if (!isWanted()) return;
  const end = about.elements - 1;
  let [first, last] = page
    ? [0, end]
    : [Math.max(middle - around, 0), Math.min(middle + around, end)];

  const extend = (isEarlier) =>
    acting(async () => {
      const centre = isEarlier ? Math.max(first - around - 1, 0) : Math.min(last + around + 1, end);
      const fetched = await fetchText(`element=${centre}`);
      if (!isWanted()) return;
      const added = fetched.passages.filter(
        ({ source }) => source.element < first || source.element > last,
      );
      passages.splice(isEarlier ? 0 : passages.length, 0, ...added);
      [first, last] = [
        Math.min(first, Math.max(centre - around, 0)),
        Math.max(last, Math.min(centre + around, end)),
      ];
      const [top, height] = [body.scrollTop, body.scrollHeight];
      render();
      body.scrollTop = isEarlier ? top + body.scrollHeight - height : top;
      body.focus({ preventScroll: true });
    });

  function render() {
    const ranges = (element) =>
      marks
        .filter(({ source }) => source.element === element.number)
        .map((each) => [
          ...each.source.span.map((at) => at - element.offset),
          each === mark ? ".current" : "",
        ]);
    fill(
      body,
      h(
        "article.text",
        whyNoImage && notice(whyNoImage),
        first > 0 && button("Show earlier", extend(true), ".more"),
        passages.length
          ? blocks(elementsOf(passages), ranges, sha256)
          : h("p.muted", "There is no text here."),
        last < end && button("Read on", extend(false), ".more"),
      ),
    );
  }

  render();
  body.scrollTop = 0;
  const current = body.querySelector("mark.current") ?? body.querySelector(".current");
  if (current) reveal(current, body);
}

/** A long element is stored as several passages, each without the space around it. */
function elementsOf(passages) {
  const elements = [];
  for (const hit of passages) {
    const {
      element: number,
      span: [start, end],
    } = hit.source;
    const isRow = hit.kind === "table";
    if (elements.at(-1)?.number !== number) {
      const offset = isRow ? 0 : start; // A row keeps its empty first cells.
      elements.push({ number, hit, offset, end: offset, text: "" });
    }
    const element = elements.at(-1);
    const gap = start - element.end;
    const space = isRow ? "\t" : /[.!?:]$/.test(element.text) ? "\n" : " ";
    element.text +=
      gap >= 0 ? space.repeat(gap) + hit.text : Array.from(hit.text).slice(-gap).join("");
    element.end = Math.max(element.end, end);
  }
  return elements;
}

function blocks(elements, ranges, sha256) {
  const runs = [];
  for (const element of elements) {
    const { kind, section, caption } = element.hit;
    const table = kind === "table" && JSON.stringify([section, caption]);
    if (table && runs.at(-1)?.table === table) runs.at(-1).elements.push(element);
    else runs.push({ table, elements: [element] });
  }
  let above;
  return runs.map(({ table, elements: [element, ...more] }) => {
    const heading = element.hit.section.at(-1);
    const opensWithIt = element.text.split("\n")[0] === heading;
    const title = heading !== above && !opensWithIt && heading && h("h3", { dir: "auto" }, heading);
    above = heading;
    if (table) return [title, rows([element, ...more], ranges)];
    if (element.hit.kind === "figure") return [title, picture(element, ranges(element), sha256)];
    return [
      title,
      pieces(element.text, "\n", ranges(element)).map((line, at) =>
        h(at === 0 && opensWithIt ? "h3" : "p", { dir: "auto" }, line.content),
      ),
    ];
  });
}

function pieces(text, separator, ranges) {
  let offset = 0;
  return text.split(separator).map((piece) => {
    const own = ranges.map(([start, end, look]) => [start - offset, end - offset, look]);
    offset += length(piece) + 1;
    return { text: piece, content: marked(piece, own) };
  });
}

function rows(elements, ranges) {
  const firstBody = elements.findIndex((each) => each.hit.columns.length);
  const headers = elements.slice(0, Math.max(firstBody, 0));
  const numberOf = (element) => element.hit.source.anchor?.match(/![A-Z]+(\d+)$/)?.[1];
  const isSheet = elements.some(numberOf);
  const width = Math.max(...elements.map((each) => each.text.split("\t").length));
  const body = elements.slice(headers.length).map((each) => each.text.split("\t"));
  const isNumeric = Array.from({ length: width }, (_, at) => {
    const filled = body.map((cells) => cells[at]).filter(Boolean);
    return at > 0 && 2 * filled.filter(isFigure).length > filled.length;
  });
  const line = (tag, number, cells, look = "") =>
    h(
      `tr${look}`,
      isSheet && h("td.row-number", number),
      isNumeric.map((numeric, at) =>
        h(numeric ? `${tag}.number` : tag, { dir: "auto" }, cells[at]),
      ),
    );
  const row = (tag) => (element) => {
    const own = ranges(element);
    const look = own.length ? `.cited${own.some((range) => range[2]) ? ".current" : ""}` : "";
    return line(
      tag,
      numberOf(element),
      pieces(element.text, "\t", own).map((each) => each.content),
      look,
    );
  };
  // Where the part that is shown starts in mid-table, its first row still knows the headers.
  const widest = elements.reduce((a, b) => (b.hit.columns.length > a.hit.columns.length ? b : a));
  const head = firstBody === 0 ? line("th", "", widest.hit.columns) : headers.map(row("th"));
  return h("table", h("thead", head), h("tbody", elements.slice(headers.length).map(row("td"))));
}

function picture(element, ranges, sha256) {
  const src = `/api/documents/${sha256}/pictures/${element.number}`;
  const image = h("img", {
    src,
    alt: element.hit.caption || "A figure",
    onerror: () => image.remove(),
  });
  const look = ranges.some((range) => range[2]) ? "figure.current" : "figure";
  return h(look, image, h("figcaption", { dir: "auto" }, element.text));
}
