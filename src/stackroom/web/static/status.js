// What holds for every screen: the long job that is running, and what stands in the way.

import { h, refill } from "./dom.js";
import { notice } from "./format.js";
import { state } from "./state.js";

const LONG_JOBS = {
  ingest: ["Reading files", () => "#/library"],
  report: ["Writing a report", (id) => `#/reports/${id}`],
  grid: ["Filling a grid", (id) => `#/grids/${id}`],
};

export function showStatus() {
  const long = state.offline ? [] : state.jobs.filter((job) => LONG_JOBS[job.kind]);
  const job = long.find((each) => each.progress) ?? long[0];
  refill(
    document.getElementById("activity"),
    [job?.id, long.length],
    () => job && activity(job, long),
  );
  const { offline, troubles = [], missing_models: missing = [] } = state;
  refill(document.getElementById("banners"), [offline, troubles, missing], () =>
    offline
      ? notice(offline, ".failure")
      : [missing.length > 0 && notice(aboutModels(missing)), troubles.map((each) => notice(each))],
  );
}

function activity(job, all) {
  const [label, address] = LONG_JOBS[job.kind];
  const text = all.length > 1 ? `${label}, and ${all.length - 1} waiting` : label;
  return h("a", { href: address(job.id), "aria-label": text }, h("span.spinner"), h("span", text));
}

function aboutModels(missing) {
  const roles = missing.map((each) => each.role).join(", ");
  return (
    `Some models are not installed, or are damaged: ${roles}. In a terminal, run ` +
    `\`stackroom models pull --profile ${missing[0].profile}\`, or with no network ` +
    "`stackroom models import FILE`. This page notices when they arrive."
  );
}

/** For a screen that can do nothing without documents. */
export function emptyLibrary() {
  return h(
    ".blank",
    h("h1", "The library is empty"),
    h("p", "Add a folder of documents first. Then you can ask, search and write reports."),
    h("a.button.primary", { href: "#/library" }, "Go to the library"),
  );
}
