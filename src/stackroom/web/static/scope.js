// Narrowing to some folders or documents, a kind of passage, and dates.

import { latest, post } from "./api.js";
import { dialog, toast } from "./dialogs.js";
import { button, fill, h, icon, select } from "./dom.js";
import { counted, figure, joined, lastName } from "./format.js";

const KINDS = { "": "Any kind", text: "Text", table: "Tables", figure: "Pictures" };

export const wholeLibrary = () => ({ places: [], kind: null, after: "", before: "" });

/** Searching and asking share one, so that what was found can be asked about. */
export const sharedScope = wholeLibrary();

function chosenPlaces(places) {
  if (places.length > 1) return `${figure(places.length)} chosen`;
  return places.length ? lastName(places[0]) : "All documents";
}

export function describeScope({ places, kind, after, before }) {
  return joined(
    places.length > 0 &&
      `In ${places.length > 3 ? counted(places.length, "place") : places.join(", ")}`,
    kind && `${KINDS[kind]} only`,
    after && `After ${after}`,
    before && `Before ${before}`,
  );
}

export function dateInput(label, value, onchange) {
  const hint = "A year, a month as 2024-03, or a day. The period itself is left out.";
  const changed = (event) => onchange(event.target.value.trim());
  return h(
    "label.date",
    { title: hint },
    label,
    h("input", { value, placeholder: "date", onchange: changed }),
  );
}

/** It changes `scope` in place. */
export function scopeBar(scope, { kinds = false, onchange = () => {} } = {}) {
  const element = h(".scope", { role: "group", "aria-label": "Where to look" });
  const label = h("span");
  const clear = button(
    "Clear",
    () => {
      set(wholeLibrary());
      build();
      element.querySelector("button").focus();
    },
    ".quiet",
  );
  function set(changes) {
    Object.assign(scope, changes);
    mark();
    onchange();
  }
  function mark() {
    label.textContent = chosenPlaces(scope.places);
    clear.hidden = !describeScope(scope);
  }
  function build() {
    fill(
      element,
      button([icon("folder"), label], () =>
        choosePlaces(scope.places, (places) => set({ places })),
      ),
      kinds &&
        select("Kind of passage", KINDS, scope.kind ?? "", (kind) => set({ kind: kind || null })),
      dateInput("After", scope.after, (after) => set({ after })),
      dateInput("Before", scope.before, (before) => set({ before })),
      clear,
    );
    mark();
  }
  build();
  return element;
}

function choosePlaces(initial, done) {
  const chosen = new Set(initial);
  const [list, count] = [h(".choices"), h("p.muted", { role: "status" })];
  const tell = () =>
    fill(
      count,
      chosen.size ? `${figure(chosen.size)} chosen.` : "None is chosen, so all are used.",
    );

  function choice(kind, place, name, detail) {
    const onchange = (event) => {
      chosen[event.target.checked ? "add" : "delete"](place);
      tell();
    };
    const box = h("input", { type: "checkbox", checked: chosen.has(place), onchange });
    return h("label.check", box, icon(kind), h("span", h("bdi", name), h("small", detail)));
  }

  function show({ folders, documents, total }) {
    const places = [
      ...folders.map((each) => each.place),
      ...documents.map((d) => `${d.root}/${d.doc}`),
    ];
    const elsewhere = [...chosen].filter((place) => !places.includes(place));
    fill(
      list,
      elsewhere.map((place) => choice("check", place, place, "Chosen earlier")),
      folders.map((each) =>
        choice("folder", each.place, each.place, counted(each.documents, "document")),
      ),
      documents.map((d) => choice("file", `${d.root}/${d.doc}`, d.title || lastName(d.doc), d.doc)),
      total > documents.length &&
        h("p.muted", `${figure(total - documents.length)} more. Type to narrow them.`),
      !places.length && h("p.muted", "No name or title has those words."),
    );
  }

  const load = latest(show, (error) => toast(error.message));
  const find = (match) => load(post("/register", { match }));
  const hint = "Filter by name or title";
  const filter = h("input", {
    type: "search",
    placeholder: hint,
    "aria-label": hint,
    oninput: () => find(filter.value),
  });
  dialog({
    title: "Choose folders and documents",
    body: [filter, list, count],
    action: "Use these",
    submit: () => done([...chosen]),
  });
  tell();
  find("");
}
