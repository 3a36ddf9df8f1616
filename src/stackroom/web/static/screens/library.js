// The library's folders, and the reading of them.

import { post } from "../api.js";
import { acting, dialog } from "../dialogs.js";
import { button, field, h, icon, iconButton, refill } from "../dom.js";
import { counted, figure, joined, notice } from "../format.js";
import { isUnfinished, outcome, progressPanel } from "../jobs.js";
import { confirmRemoval, registerView } from "./register.js";
import { state } from "../state.js";

const ingest = (request) => acting(() => post("/ingest", request));

export function libraryScreen() {
  const [head, work, roots, register] = [h("div"), h("div"), h("ul.roots"), registerView()];
  let panels = [];

  function update(changed) {
    const { documents, unread, watching, ingests, warnings, path } = state;
    const isNew = !state.roots.length && !ingests.some(isUnfinished);
    refill(head, [isNew, documents, unread, watching], () =>
      isNew
        ? firstSteps()
        : h(
            ".row.library-head",
            h(
              "div",
              h("h1", "Library"),
              h(
                "p.muted",
                { title: path },
                joined(
                  counted(documents, "document"),
                  unread > 0 && `${figure(unread)} not read in full`,
                  watching && "Changes are taken in by themselves",
                ),
              ),
            ),
            unread > 0 && button("Retry unread", ingest({ retry: true })),
            button("Check for changes", ingest({})),
            button([icon("add"), "Add a folder"], addFolder, ".primary"),
          ),
    );
    const isReading = ingests.some(isUnfinished);
    refill(
      work,
      [ingests.map((job) => [job.id, isUnfinished(job) || job.state]), isReading || warnings],
      () => {
        panels = ingests
          .filter(isUnfinished)
          .map((job) => progressPanel(job, "Looking through the files"));
        return [
          panels.map((panel) => panel.element),
          ingests.map((job) => outcome(job)),
          ingests.at(-1)?.result && summary(ingests.at(-1).result),
          !isReading &&
            warnings.map((warning) => notice(warning, "", button("Complete it", ingest({})))),
        ];
      },
    );
    for (const panel of panels) panel.update();
    refill(roots, state.roots, () => state.roots.map(rootItem));
    register.element.hidden = !documents;
    if (changed.register) register.refresh();
  }
  return {
    element: h(".scroller", h(".column.broad", head, work, roots, register.element)),
    update,
  };
}

function firstSteps() {
  return h(
    ".blank",
    h("h1", "Add your documents"),
    h(
      "p",
      "Stackroom reads PDFs, scans, Office files, mail and archives on this machine. Your files are never changed.",
    ),
    button([icon("add"), "Add a folder"], addFolder, ".primary", { "data-main": true }),
  );
}

function summary({ added, changed, removed, warnings }) {
  const changes = joined(
    added && `${counted(added, "file")} added`,
    changed && `${figure(changed)} changed`,
    removed && `${figure(removed)} removed`,
  );
  const said = `Last reading: ${changes || "nothing had changed"}`;
  return [
    h("p.muted.last-read", { role: "status" }, icon("check"), said),
    warnings.map((warning) => notice(warning)),
  ];
}

function rootItem({ name, path, documents }) {
  const body = `Its ${counted(documents, "document")} will be erased from the library, which stops following the folder.`;
  return h(
    "li",
    icon("folder"),
    h("span", h("bdi", name), h("small", joined(path, counted(documents, "document")))),
    iconButton("delete", `Remove the folder ${name}`, () =>
      confirmRemoval("folder", path, body, { root: name, doc: null }),
    ),
  );
}

function addFolder() {
  const path = h("input", { required: true });
  dialog({
    title: "Add a folder",
    body: field(
      "The folder's path",
      path,
      "Copy it from your file manager, or type it, as ~/Documents/Contracts. A single file will do too.",
    ),
    action: "Read it",
    submit: () => post("/ingest", { path: path.value }),
  });
}
