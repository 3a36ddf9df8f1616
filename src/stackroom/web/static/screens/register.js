// The register of documents. The server filters it, and sends a hundred lines at a time.

import { latest, post, put } from "../api.js";
import { dialog, toast } from "../dialogs.js";
import { button, checkbox, field, fill, h, icon, iconButton, refill } from "../dom.js";
import { capital, dated, lastName, message } from "../format.js";
import { pager } from "../pager.js";
import { dateInput } from "../scope.js";
import { state } from "../state.js";
import { openViewer } from "../viewer.js";

const STATES = {
  partial: ["Read in part", ".caution"],
  failed: ["Could not be read", ".bad"],
  skipped: ["Skipped", ""],
};
const ORDERS = { title: "Title", name: "File", date: "Date" };

export function registerView() {
  const filter = {
    match: "",
    folder: "",
    unread: false,
    after: "",
    before: "",
    order: "name",
    descending: false,
    start: 0,
  };
  const [head, body, foot, failure] = [
    h("tr"),
    h("tbody"),
    h("div"),
    h("p.error", { role: "alert" }),
  ];
  const folders = h("select", {
    "aria-label": "Folder",
    onchange: () => set({ folder: folders.value }),
  });
  const refresh = () => load(post("/register", filter));
  const set = (changes) => {
    Object.assign(filter, { start: 0 }, changes);
    refresh();
  };

  function heading([order, label]) {
    const isChosen = filter.order === order;
    const sort = () => set({ order, descending: isChosen && !filter.descending });
    const direction = isChosen && (filter.descending ? "descending" : "ascending");
    return h(
      `th.${order}`,
      { "aria-sort": direction },
      button([label, isChosen && icon(filter.descending ? "down" : "up")], sort, ".link"),
    );
  }

  function show(found) {
    fill(failure);
    refill(head, [filter.order, filter.descending], () => [
      Object.entries(ORDERS).map(heading),
      h("th.number.pages", "Pages"),
      h("th", { "aria-label": "Actions" }),
    ]);
    refill(body, found.documents, () =>
      found.total
        ? found.documents.map(line)
        : h("tr", h("td.muted", { colspan: 5 }, "No document passes these filters.")),
    );
    refill(foot, [found.start, found.total], () =>
      pager(found, (start) => (set({ start }), element.scrollIntoView())),
    );
    if (filter.match) return;
    const places = found.folders.map((each) => each.place);
    refill(folders, places, () => [
      h("option", { value: "" }, "All folders"),
      places.map((place) => h("option", { value: place }, place)),
    ]);
    if (filter.folder && !places.includes(filter.folder)) set({ folder: "" });
    folders.value = filter.folder;
  }

  const load = latest(show, (error) => fill(failure, message(error.message)));
  const hint = "Filter by name or title";
  const element = h(
    "section.register",
    h(
      ".scope",
      h("input", {
        type: "search",
        placeholder: hint,
        "aria-label": hint,
        "data-main": state.documents > 0,
        oninput: (event) => set({ match: event.target.value }),
      }),
      folders,
      dateInput("After", "", (after) => set({ after })),
      dateInput("Before", "", (before) => set({ before })),
      checkbox("Not read in full", { onchange: (event) => set({ unread: event.target.checked }) }),
    ),
    failure,
    h("table", h("thead", head), body),
    foot,
  );
  return { element, refresh };
}

function line(entry) {
  const { title, doc, root, date, pages, reason, sha256 } = entry;
  const name = title || lastName(doc);
  const hasText = sha256 && (entry.state === "read" || entry.state === "partial");
  const [status, look] = STATES[entry.state] ?? [];
  const path = state.roots.length > 1 ? `${root}/${doc}` : doc;
  const body =
    "It will be erased from the library, with its copies and anything inside it, and will stay out.";
  return h(
    "tr",
    h(
      "td.title",
      hasText
        ? button(name, () => openViewer({ sha256 }), ".link", { dir: "auto" })
        : h("bdi", name),
      h("small.path", path),
      status && h("p.reason", h(`span.pill${look}`, status), reason && message(capital(reason))),
    ),
    h("td.name", h("bdi", path)),
    h("td.date", dated(date), entry.date_from === "user" && h("small", "set by you")),
    h("td.number.pages", pages),
    h(
      "td.row-actions",
      sha256 && iconButton("edit", `Correct the title or date of ${doc}`, () => edit(entry)),
      iconButton("delete", `Remove ${doc}`, () =>
        confirmRemoval("document", path, body, { root, doc }),
      ),
    ),
  );
}

function edit({ sha256, doc, title, date }) {
  const inputs = {
    title: h("input", { value: title, maxlength: 300 }),
    date: h("input", { value: date ?? "", placeholder: "2024-03-01" }),
  };
  // What is left as it was is not sent, so that it does not become the user's own.
  const changes = () =>
    Object.entries({ title, date: date ?? "" })
      .filter(([name, before]) => inputs[name].value !== before)
      .map(([name]) => [name, inputs[name].value]);
  dialog({
    title: "Correct the title or date",
    body: [
      h("p.subject", doc),
      field("Title", inputs.title),
      field("Date", inputs.date, "Type “none” if it has no date."),
      h("p.muted", "An empty field brings back the document's own. The file is not changed."),
    ],
    action: "Save",
    submit: () => changes().length && put(`/documents/${sha256}`, Object.fromEntries(changes())),
  });
}

export function confirmRemoval(noun, name, body, which) {
  const restarts =
    state.jobs.some((job) => job.kind === "report") &&
    " The report that is being written starts again.";
  dialog({
    title: `Remove this ${noun}?`,
    body: [
      h("p.subject", name),
      h("p", body),
      h(
        "p",
        "Answers and reports that cite it are erased too, as are its rows and your corrections in grids.",
        restarts,
      ),
      h("p.muted", "Your own files are left alone."),
    ],
    action: "Remove",
    danger: true,
    submit: async () => {
      const { warnings } = await post("/remove", which);
      toast([`The ${noun} was removed.`, ...warnings].join(" "));
    },
  });
}
