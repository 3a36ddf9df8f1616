// Setting a grid up, and following it.

import { get, latest, post, put } from "../api.js";
import { errorLine, form } from "../dialogs.js";
import { button, fill, h, icon, iconButton, refill, select } from "../dom.js";
import { downloadButton } from "../download.js";
import { counted, joined, notice } from "../format.js";
import { gridTable } from "./grid-table.js";
import { isUnfinished, outcome, progressPanel, restartButton } from "../jobs.js";
import { pager } from "../pager.js";
import { describeScope, scopeBar, wholeLibrary } from "../scope.js";
import { withSidebar } from "../sidebar.js";
import { state } from "../state.js";
import { emptyLibrary } from "../status.js";
import { closeViewer } from "../viewer.js";

const TYPES = {
  "": "Any type",
  text: "Text",
  number: "Number",
  date: "Date",
  "yes/no": "Yes or no",
  list: "List",
};

function titleOf({
  request: {
    questions: [first, ...others],
  },
}) {
  return others.length ? `${first.question} and ${others.length} more` : first.question;
}

export function gridsScreen(id) {
  const content = h(".content");
  const sidebar = withSidebar(
    { screen: "grids", path: "/grids", noun: "grid", current: id, titleOf },
    content,
  );
  const shown = id && gridView(id, content);
  const create = async (setup) => location.assign(`#/grids/${(await post("/grids", setup)).id}`);

  function update(changed) {
    sidebar.update(changed);
    if (shown) return shown.update(changed);
    refill(content, !state.documents, () =>
      h(
        ".scroller",
        h(".column", state.documents ? setupForm("New grid", null, create) : emptyLibrary()),
      ),
    );
  }
  return { element: sidebar.element, update };
}

function gridView(id, content) {
  const [head, status, foot, table] = [
    h(".row.grid-head"),
    h("div"),
    h(".row.grid-foot"),
    gridTable(),
  ];
  const whole = h(".grid-screen", head, status, table.element, foot);
  let [start, panel] = [0, null];
  fill(content, whole);

  function edit(job) {
    const back = () => fill(content, whole);
    closeViewer();
    const save = (setup) => put(`/grids/${id}`, setup).then(() => ((start = 0), back()));
    fill(
      content,
      h(".scroller", h(".column", setupForm("Change the grid", job.request, save, back))),
    );
    content.querySelector("input").focus();
  }

  function show(job) {
    const { questions, documents, warnings, rows } = job.result;
    const phase = isUnfinished(job) || job.state;
    refill(head, [phase, job.request], () => [
      h(
        "div",
        h("h1", counted(questions.length, "question")),
        h("p.muted", describeScope(job.request.scope) || "All documents"),
      ),
      button([icon("edit"), "Change"], () => edit(job)),
      job.state === "done" && restartButton(job, "Run again"),
      downloadButton(job),
    ]);
    refill(status, [phase, job.error, warnings], () => {
      panel = isUnfinished(job) && progressPanel(job, "Starting");
      return [panel ? panel.element : outcome(job), warnings.map((warning) => notice(warning))];
    });
    table.show(job);
    const tally = (test) => rows.flatMap((row) => row.cells).filter(test).length;
    const [doubtful, failed, reviewed] = [
      tally((c) => c.status === "doubtful"),
      tally((c) => c.status === "failed"),
      tally((c) => c.review),
    ];
    refill(foot, [job.start, documents, doubtful, failed, reviewed], () => [
      h(
        "p.muted",
        joined(
          "Choose a cell to check it",
          doubtful > 0 && `${doubtful} doubtful`,
          failed > 0 && `${failed} failed`,
          reviewed > 0 && `${reviewed} checked by you`,
        ),
      ),
      pager(
        { start: job.start, size: job.size, total: documents },
        (next) => ((start = next), refresh()),
      ),
    ]);
  }

  const load = latest(
    show,
    (error) => error.status === 404 && fill(content, h(".column", notice(error.message, ".plain"))),
  );
  const refresh = () => load(get(`/grids/${id}?start=${start}`));
  return {
    update(changed) {
      if (changed.history) refresh();
      if (panel) panel.update();
    },
  };
}

function setupForm(title, request, send, cancel) {
  const columns = request?.questions.map(({ question, type }) => ({ question, type })) ?? [
    { question: "", type: null },
  ];
  const scope = structuredClone(request?.scope ?? wholeLibrary());
  const list = h("ol.outline");

  function splice(at, count, texts) {
    columns.splice(at, count, ...texts.map((question) => ({ question, type: null })));
    fill(list, columns.map(item));
    list.querySelectorAll("input")[Math.max(at + texts.length - 1, 0)].focus();
  }
  function item(column, at) {
    const input = h("input", {
      value: column.question,
      placeholder: at ? "" : "When does the contract end?",
      "aria-label": `Question ${at + 1}`,
      "data-main": at === 0,
      oninput: () => (column.question = input.value),
      onkeydown: (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        splice(at + 1, 0, [""]);
      },
      onpaste: (event) => {
        const lines = event.clipboardData
          .getData("text")
          .split(/\r?\n/)
          .filter((line) => line.trim());
        if (lines.length < 2) return;
        event.preventDefault();
        splice(column.question ? at + 1 : at, column.question ? 0 : 1, lines);
      },
    });
    return h(
      "li",
      input,
      select(
        `Type of answer ${at + 1}`,
        TYPES,
        column.type ?? "",
        (type) => (column.type = type || null),
      ),
      iconButton("close", "Remove this question", () => splice(at, 1, []), {
        disabled: columns.length === 1,
      }),
    );
  }
  fill(list, columns.map(item));
  return form(
    ".setup",
    () => send({ questions: columns.filter((each) => each.question.trim()), scope }),
    h("h1", title),
    h(
      "p.muted",
      "Each question is put to each document, which gives a table with a row for each. You can paste a list.",
    ),
    h(
      ".field",
      h("span", "Questions"),
      list,
      button([icon("add"), "Add a question"], () => splice(columns.length, 0, [""])),
    ),
    h(".field", h("span", "Documents"), scopeBar(scope)),
    errorLine(),
    h(".row", h("button.primary", "Fill the grid"), cancel && button("Cancel", cancel)),
  );
}
