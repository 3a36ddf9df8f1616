// A report's way from its brief, through its outline, to the result.

import { get, latest, post } from "../api.js";
import { errorLine, form } from "../dialogs.js";
import { button, field, fill, h, icon, iconButton, refill, select } from "../dom.js";
import { capital, joined, notice } from "../format.js";
import { isUnfinished, outcome, progressPanel, restartButton } from "../jobs.js";
import { reportView } from "./report.js";
import { describeScope, scopeBar, wholeLibrary } from "../scope.js";
import { withSidebar } from "../sidebar.js";
import { state } from "../state.js";
import { emptyLibrary } from "../status.js";

const LENGTHS = {
  short: "Short: up to 3 sections",
  medium: "Medium: up to 6 sections",
  long: "Long: up to 12 sections",
};
const GOES_ON =
  "It goes on if you close this tab, and after a restart. You can ask and search meanwhile.";

export function reportsScreen(id) {
  const column = h(".column");
  const options = { screen: "reports", path: "/reports", noun: "report", current: id };
  const sidebar = withSidebar(
    { ...options, titleOf: (job) => job.request.topic },
    h(".content", h(".scroller", column)),
  );
  let panel = null;

  function stage(job) {
    panel =
      isUnfinished(job) &&
      progressPanel(job, job.kind === "outline" ? "Drafting an outline" : "Researching");
    if (job.kind === "report" && job.result) return reportView(job, column);
    const { topic, length, scope } = job.request;
    return [
      h("h1", { dir: "auto" }, topic),
      h("p.muted", joined(`${capital(length)} report`, describeScope(scope))),
      panel
        ? [panel.element, job.kind === "report" && h("p.muted", GOES_ON)]
        : job.result
          ? outlineEditor(job)
          : outcome(job),
    ];
  }

  const load = latest(
    (job) => refill(column, isUnfinished(job) ? job.kind : job, () => stage(job)),
    (error) => error.status === 404 && refill(column, null, () => notice(error.message, ".plain")),
  );

  function update(changed) {
    sidebar.update(changed);
    if (!id)
      refill(column, !state.documents, () => (state.documents ? briefForm() : emptyLibrary()));
    else if (changed.history) load(get(`/reports/${id}`));
    if (panel) panel.update();
  }
  return { element: sidebar.element, update };
}

function briefForm() {
  const scope = wholeLibrary();
  const topic = h("textarea", { rows: 3, "data-main": true });
  const length = select("Length", LENGTHS, "medium");
  async function send() {
    const job = await post("/reports", { topic: topic.value, length: length.value, scope });
    location.assign(`#/reports/${job.id}`);
  }
  return form(
    ".setup",
    send,
    h("h1", "New report"),
    field("Brief", topic, "A topic, a question, or a few sentences on what you need to know."),
    field("Length", length),
    h(".field", h("span", "Documents"), scopeBar(scope)),
    errorLine(),
    h("button.primary", "Propose an outline"),
  );
}

function outlineEditor(job) {
  const headings = [...job.result.headings];
  if (!headings.length) {
    return notice(
      "The documents have nothing on this. Try other words, or add documents.",
      ".plain",
      restartButton(job, "Look again"),
    );
  }
  const list = h("ol.outline");

  function edit(change, focus) {
    change();
    fill(list, headings.map(item));
    list.querySelectorAll("input")[Math.min(focus, headings.length - 1)]?.focus();
  }
  function item(heading, at) {
    const move = (by) => () =>
      edit(() => headings.splice(at + by, 0, ...headings.splice(at, 1)), at + by);
    return h(
      "li",
      h("input", {
        value: heading,
        "aria-label": `Heading ${at + 1}`,
        oninput: (event) => (headings[at] = event.target.value),
      }),
      iconButton("up", "Move up", move(-1), { disabled: at === 0 }),
      iconButton("down", "Move down", move(1), { disabled: at === headings.length - 1 }),
      iconButton("close", "Remove this heading", () => edit(() => headings.splice(at, 1), at), {
        disabled: headings.length === 1,
      }),
    );
  }
  fill(list, headings.map(item));
  return form(
    ".setup",
    () => post(`/reports/${job.id}/write`, { headings }),
    h("h2", "Proposed outline"),
    h(
      "p.muted",
      "Reword, reorder, add or remove headings. A heading may be a question. A summary comes first by itself.",
    ),
    list,
    errorLine(),
    h(
      ".row",
      h("button.primary", "Write the report"),
      button([icon("add"), "Add a heading"], () => edit(() => headings.push(""), Infinity)),
    ),
  );
}
