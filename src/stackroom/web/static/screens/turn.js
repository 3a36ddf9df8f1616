// One question of a conversation: the work on it, and then its answer.

import { post } from "../api.js";
import { dialog } from "../dialogs.js";
import { button, field, h, refill } from "../dom.js";
import { downloadButton } from "../download.js";
import {
  caveats,
  citer,
  conflictCards,
  fold,
  hitList,
  paragraphs,
  researchTree,
  sourceList,
} from "../findings.js";
import { counted, joined, notice } from "../format.js";
import { isUnfinished, outcome, progressPanel, restartButton } from "../jobs.js";
import { describeScope } from "../scope.js";
import { progressOf } from "../state.js";

const STATUSES = {
  answered: ["Answered", ".good"],
  partial: ["Uncertain", ".caution"],
  not_found: ["Not found in the documents", ""],
};
const CLOSEST = 3;
const LISTED_SOURCES = 5;

export function turnView() {
  const element = h("article.turn");
  let tick = null;
  function show(job) {
    const key = isUnfinished(job) ? [job.id, "unfinished"] : job;
    refill(element, key, () => {
      const running = isUnfinished(job) && working(job);
      tick = running.update;
      const scope = describeScope(job.request.scope);
      return [
        h("h2", { dir: "auto" }, job.request.question),
        scope && h("p.muted", scope),
        running.element ?? (job.result ? answer(job, element) : outcome(job, "Ask again")),
      ];
    });
  }
  return { element, show, update: () => tick?.() };
}

function takenAs(job, question) {
  return (
    question && question !== job.request.question && h("p.muted", "Taken as: ", h("bdi", question))
  );
}

function working(job) {
  const [taken, panel, evidence] = [h("div"), progressPanel(job, "Researching"), h(".evidence")];
  function update() {
    panel.update();
    const { question, hits } = progressOf(job.id) ?? {};
    if (!hits) return;
    refill(taken, question, () => takenAs(job, question));
    refill(
      evidence,
      hits,
      () => hits.length > 0 && [h("h3.label", "First evidence, not yet checked"), hitList(hits)],
    );
  }
  update();
  return { element: [taken, panel.element, evidence], update };
}

function answer(job, root) {
  const {
    result,
    request: { wrong },
  } = job;
  const cites = citer(result.citations, root);
  const short = result.status !== "not_found" && result.answer;
  const isCutShort = job.state === "stopped" && result.status === "not_found";
  const [status, look] = wrong
    ? ["Marked as wrong", ".bad"]
    : isCutShort
      ? ["Stopped", ""]
      : STATUSES[result.status];
  const { seconds, searches, memory_hits: remembered } = result.usage;
  const chance =
    short && !wrong && `Estimated ${Math.round(result.certainty * 100)}% likely to be right`;
  const sources = result.citations.length;
  return [
    takenAs(job, result.question),
    h(
      "p.status",
      { role: "status" },
      h(`span.pill${look}`, status),
      h("span.muted", joined(chance, remembered > 0 && "From memory")),
    ),
    short && h(wrong ? "p.lead.wrong" : "p.lead", { dir: "auto" }, short),
    wrong && notice(aboutRejection(wrong), ".plain"),
    paragraphs(result.sentences, result.conflicts, cites),
    conflictCards(result.conflicts, cites),
    result.missing.length > 0 &&
      !isCutShort &&
      h("p.muted", "No support was found for: ", h("bdi", result.missing.join(", "))),
    sources > LISTED_SOURCES
      ? fold(counted(sources, "source"), sourceList(cites))
      : sources > 0 && sourceList(cites),
    result.status === "not_found" &&
      result.evidence.length > 0 && [
        h("h3.label", "The closest passages"),
        hitList(result.evidence.slice(0, CLOSEST)),
      ],
    caveats(result),
    result.tree.length > 0 &&
      fold(
        joined(
          "Research",
          counted(searches, "search", "searches"),
          `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`,
        ),
        researchTree(result.tree, sources > 0),
      ),
    h(
      ".row.turn-actions",
      downloadButton(job, ".quiet"),
      short && !wrong && button("Mark as wrong", () => reject(job), ".quiet"),
      (wrong || job.state === "stopped") && restartButton(job, "Ask again", ".quiet"),
    ),
  ];
}

function aboutRejection({ note, is_barred: isBarred }) {
  const effect = isBarred
    ? "This question will not get that answer from those quotes again."
    : "The library had not remembered this answer, so asking again may repeat it.";
  return note ? `Your note: “${note.replaceAll("`", "'")}” ${effect}` : effect;
}

function reject(job) {
  const note = h("textarea", { rows: 2, maxlength: 2000 });
  dialog({
    title: "Mark this answer as wrong",
    body: [
      h("p.subject", { dir: "auto" }, job.result.answer),
      field("What is wrong with it? (optional)", note),
    ],
    action: "Mark as wrong",
    submit: () => post(`/questions/${job.id}/reject`, { note: note.value }),
  });
}
