// A screen with the list of its earlier conversations, reports or grids beside it.

import { get, latest } from "./api.js";
import { button, h, icon, iconButton, refill } from "./dom.js";
import { joined, timed } from "./format.js";
import { confirmDeletion } from "./jobs.js";

const STATES = {
  waiting: "Waiting",
  running: "Running",
  stopped: "Stopped",
  failed: "Failed",
  erased: "Erased",
};

export function withSidebar({ screen, path, noun, current, titleOf }, content) {
  // The link to what is already open changes no address, and must still close a narrow screen's list.
  const onclick = (event) =>
    event.target.closest("a") && toggle.ariaExpanded === "true" && toggle.click();
  const list = h("ul", { onclick });
  const heading = `${noun[0].toUpperCase()}${noun.slice(1)}s`;
  const fresh = () => h("a.button", { href: `#/${screen}` }, icon("add"), `New ${noun}`);
  const toggle = button(
    [icon("list"), heading],
    () => {
      toggle.ariaExpanded = element.classList.toggle("listing");
    },
    ".quiet",
    { "aria-expanded": "false" },
  );
  const element = h(
    ".with-sidebar",
    h(".sidebar-bar", toggle, fresh()),
    h("nav.sidebar", { "aria-label": heading }, fresh(), list),
    content,
  );

  function item(job) {
    const state = job.kind === "outline" && job.state === "done" ? "Outline" : STATES[job.state];
    const leave = () => job.id === current && location.assign(`#/${screen}`);
    return h(
      "li",
      h(
        "a",
        { href: `#/${screen}/${job.id}`, "aria-current": job.id === current && "page" },
        h("span.clamped", { dir: "auto" }, titleOf(job)),
        h("small", joined(state, timed(job.created))),
      ),
      iconButton("delete", `Delete this ${noun}`, () =>
        confirmDeletion(job, noun, titleOf(job), leave),
      ),
    );
  }

  const show = ({ jobs }) =>
    refill(list, jobs, () => (jobs.length ? jobs.map(item) : h("li.muted", `No ${noun}s yet.`)));
  const load = latest(show, () => {}); // The banner says when the server is gone.
  return { element, update: (changed) => changed.history && load(get(path)) };
}
