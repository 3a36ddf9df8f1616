// What any job shows while it runs, and when it has ended without a result.

import { post, remove } from "./api.js";
import { acting, dialog } from "./dialogs.js";
import { button, h, refill } from "./dom.js";
import { notice } from "./format.js";
import { progressOf } from "./state.js";

const SHOWN_STEPS = 5;
const ERASED =
  "This was erased, because a document that it drew on has changed or has left the library.";

export const isUnfinished = (job) => job.state === "waiting" || job.state === "running";

/** Call `update` at each poll. The Stop button is never rebuilt, so no click on it is lost. */
export function progressPanel(job, doing) {
  const [label, bar, steps] = [
    h("span.doing"),
    h("progress", { "aria-label": doing }),
    h("ol.steps"),
  ];
  const stop = button(
    "Stop",
    acting(() => post(`/jobs/${job.id}/stop`)),
  );
  const element = h(".working", h(".row", h("span.spinner"), label, stop), bar, steps);
  function update() {
    const progress = progressOf(job.id);
    const { stage, done, total } = progress?.bar ?? {};
    const share = total ? `${stage}: ${Math.floor((100 * done) / total)}%` : doing;
    label.textContent = progress
      ? progress.stopping
        ? "Stopping"
        : share
      : "Waiting for other work";
    bar.hidden = !total;
    if (total) bar.value = done / total;
    const last = progress?.steps.slice(-SHOWN_STEPS) ?? [];
    refill(steps, last, () => last.map((step) => h("li", step)));
  }
  update();
  return { element, update };
}

export function restartButton(job, label, look = "") {
  return button(
    label,
    acting(() => post(`/jobs/${job.id}/restart`)),
    look,
  );
}

export function outcome(job, again = "Start again") {
  if (job.state === "failed") {
    return notice(`This failed. ${job.error}`, ".failure", restartButton(job, "Try again"));
  }
  if (job.state === "erased") return notice(ERASED, ".plain", restartButton(job, again));
  const onward = job.kind === "question" ? again : "Continue";
  return (
    job.state === "stopped" && notice("This was stopped.", ".plain", restartButton(job, onward))
  );
}

export function confirmDeletion(job, noun, title, afterwards) {
  const remembered =
    noun === "conversation" &&
    h(
      "p.muted",
      "Answers that the library remembers stay in its memory. ",
      h("code", "stackroom memory forget"),
      " erases them.",
    );
  dialog({
    title: `Delete this ${noun}?`,
    body: [h("p.subject", { dir: "auto" }, title), h("p", "This cannot be undone."), remembered],
    action: "Delete",
    danger: true,
    submit: () => remove(`/jobs/${job.id}`).then(afterwards),
  });
}
