// A grid's cells, and checking one against its page.

import { post } from "../api.js";
import { acting, errorLine, form, toast } from "../dialogs.js";
import { button, fill, h, icon, refill } from "../dom.js";
import { markOf } from "../findings.js";
import { lastName, message } from "../format.js";
import { isUnfinished } from "../jobs.js";
import { openViewer } from "../viewer.js";

const STATUSES = {
  answered: ["Answered", ".good"],
  doubtful: ["Doubtful", ".caution"],
  not_found: ["Not found", ""],
  unreadable: ["Unreadable", ""],
  failed: ["Failed", ".bad"],
  confirmed: ["Confirmed by you", ".good"],
  corrected: ["Corrected by you", ".mine"],
};
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export function gridTable() {
  const [head, body] = [h("tr"), h("tbody", { onkeydown: move })];
  const element = h(".grid-table", h("table", h("thead", head), body));
  let chosen = null; // The cell in the viewer: its row's name, its question, and its panel.
  const nameOf = (row) => `${row.root}/${row.doc}`;

  function mark() {
    for (const cell of body.querySelectorAll("button.cell")) {
      cell.classList.toggle("chosen", cell.dataset.key === chosen?.key);
    }
  }

  function open(job, row, cell, key) {
    if (!row.sha256) return toast(`${row.doc} could not be opened: ${row.unread}`);
    const mine = { key, panel: h(".review") };
    review(mine.panel, job, row, cell);
    const onmove = (at) => {
      chosen = at == null ? null : mine;
      mark();
    };
    openViewer({
      marks: cell.citations.map(markOf),
      sha256: row.sha256,
      panel: mine.panel,
      onmove,
    });
  }

  function cellOf(job, row, cell) {
    if (!cell)
      return h(
        "td.due",
        isUnfinished(job) ? h("span.placeholder", { "aria-label": "To come" }) : "Not reached",
      );
    const key = JSON.stringify([nameOf(row), cell.question]);
    if (chosen?.key === key) review(chosen.panel, job, row, cell);
    const state = cell.review ?? cell.status;
    const label =
      state !== "answered" && h("small", cell.review && icon("check"), STATUSES[state][0]);
    const answer = cell.answer && h("span.clamped", { dir: "auto" }, cell.answer);
    return h(
      `td.${state}`,
      button([answer, label], () => open(job, row, cell, key), ".cell", { "data-key": key }),
    );
  }

  function show(job) {
    const { questions, rows } = job.result;
    element.hidden = !rows.length;
    refill(head, questions, () => [
      h("th", "Document"),
      questions.map((each) => h("th", { dir: "auto" }, each.name)),
    ]);
    while (body.rows.length > rows.length) body.deleteRow(-1);
    rows.forEach((row, at) =>
      refill(
        body.rows[at] ?? body.insertRow(),
        [row, row.cells.length || isUnfinished(job), questions],
        () => [
          h(
            "th",
            { scope: "row", title: nameOf(row) },
            h("bdi", lastName(row.doc)),
            h("small", row.doc.slice(0, -lastName(row.doc).length - 1) || row.root),
          ),
          questions.map((_, column) => cellOf(job, row, row.cells[column])),
        ],
      ),
    );
    mark();
  }

  function move(event) {
    const [cell, by] = [event.target.closest("td"), MOVES[event.key]];
    if (!cell || !by) return;
    event.preventDefault();
    body.rows[cell.parentNode.sectionRowIndex + by[0]]?.cells[cell.cellIndex + by[1]]
      ?.querySelector("button")
      ?.focus();
  }
  return { element, show };
}

function review(panel, job, row, cell) {
  const which = { sha256: row.sha256, question: cell.question };
  const save = (answer) => post(`/grids/${job.id}/review`, { ...which, answer });
  const [status, look] = STATUSES[cell.review ?? cell.status];
  const input = h("input", {
    value: cell.answer ?? "",
    placeholder: "The document has no answer",
    "aria-label": "Answer",
  });
  const submit = h("button.primary", "Confirm");
  const isChanged = () => input.value.trim() !== (cell.answer ?? "");
  const relabel = () => {
    fill(submit, isChanged() ? "Save correction" : "Confirm");
    submit.hidden = Boolean(cell.review) && !isChanged();
  };
  input.addEventListener("input", relabel);
  relabel();
  const model = cell.model_answer
    ? `The model's answer was: ${cell.model_answer}`
    : "The model gave no answer.";
  const reason =
    cell.review === "corrected" ? model : !cell.review && cell.reason && message(cell.reason);
  const hadFocus = panel.contains(document.activeElement);
  const isRebuilt = refill(panel, cell, () =>
    form(
      "",
      () => save(input.value.trim() || null),
      h(".row", h("strong", { dir: "auto" }, cell.question), h(`span.pill${look}`, status)),
      h(
        ".row",
        input,
        submit,
        cell.review &&
          button(
            "Undo",
            acting(() => post(`/grids/${job.id}/unreview`, which)),
          ),
      ),
      reason && h("p.muted", reason),
      errorLine(),
    ),
  );
  if (isRebuilt && hadFocus) input.focus();
}
