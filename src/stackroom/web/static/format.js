// How dates, counts, places and messages are worded.

import { h } from "./dom.js";

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const SLIDES = /\.(pptx?|odp)$/i;

export const dated = (iso) => (iso ? DAY.format(new Date(iso)).replaceAll(" ", "\u00a0") : "");
export const timed = (seconds) => MOMENT.format(new Date(seconds * 1000));
export const figure = (number) => number.toLocaleString("en");
export const counted = (number, noun, plural = `${noun}s`) =>
  `${figure(number)} ${number === 1 ? noun : plural}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const lastName = (path) => path.split("/").pop();
export const pageUnit = (doc) => (SLIDES.test(doc) ? "slide" : "page");
export const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const isFigure = (text) => /^[^\p{L}\d]*\d[^\p{L}]*\p{L}{0,3}\W*$/u.test(text.slice(0, 40));

export function place(source) {
  if (source.page == null) return source.anchor === "text" ? "" : source.anchor;
  const unit = pageUnit(source.doc);
  const isRelabelled = source.page_label && source.page_label !== String(source.page);
  return isRelabelled
    ? `${unit} ${source.page_label} (no. ${source.page} in the file)`
    : `${unit}\u00a0${source.page}`;
}

export function whence(source) {
  const parts = [source.doc, place(source), dated(source.date), source.ocr && "read by OCR"];
  return parts.filter(Boolean).map((part, at) => [at > 0 && " · ", h("bdi", part)]);
}

/** The heading that a passage opens with, if it does. */
export function headingOf({ text, section }) {
  return text.startsWith(`${section.at(-1)}\n`) ? section.at(-1) : "";
}

/** A row's cells, each after its header. */
export function labelled(text, columns = []) {
  const cells = text
    .split("\t")
    .map((cell, at) => (cell && columns[at] ? `${columns[at]}: ${cell}` : cell));
  return cells.filter(Boolean).join(" | ");
}

export function quoted(citation) {
  if (citation.kind === "figure")
    return `A figure${citation.caption ? `: ${citation.caption}` : ""}`;
  const row = citation.kind === "table" && citation.before.split("\t")[0].trim();
  return `${row ? `${row} – ` : ""}“${labelled(citation.quote, citation.columns)}”`;
}

/** The server's messages put commands between backticks. */
export function message(text) {
  return text.split("`").map((part, at) => (at % 2 ? h("code", part) : part));
}

export function notice(text, look = "", ...actions) {
  return h(`.note${look}`, h("p", message(text)), actions);
}
