// A conversation, and the box to ask in.

import { get, latest, post } from "../api.js";
import { errorLine, form } from "../dialogs.js";
import { fill, h, refill, select } from "../dom.js";
import { counted, notice } from "../format.js";
import { scopeBar, sharedScope } from "../scope.js";
import { withSidebar } from "../sidebar.js";
import { state } from "../state.js";
import { emptyLibrary } from "../status.js";
import { turnView } from "./turn.js";

const EFFORTS = { quick: "Quick effort", standard: "Standard effort", deep: "Deep effort" };
const draft = { question: "", effort: "standard" }; // Outlasts a visit to another screen.

export function askScreen(id) {
  const column = h(".column");
  const scroller = h(".scroller", column);
  const box = composer(id);
  const options = { screen: "ask", path: "/conversations", noun: "conversation", current: id };
  const sidebar = withSidebar(
    { ...options, titleOf: (job) => job.request.title },
    h(".content", scroller, box),
  );
  const turns = new Map();

  function show({ turns: jobs }) {
    const [known, lastHeight] = [turns.size, column.lastElementChild?.offsetHeight];
    const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 80;
    for (const job of jobs) {
      if (!turns.has(job.id)) column.append(turns.set(job.id, turnView()).get(job.id).element);
      turns.get(job.id).show(job);
    }
    const last = column.lastElementChild;
    if (turns.size > known || (wasAtEnd && last?.offsetHeight !== lastHeight))
      last.scrollIntoView();
  }

  const load = latest(show, (error) => {
    if (error.status !== 404) return;
    fill(column, notice(error.message, ".plain"));
    box.hidden = true;
  });

  function update(changed) {
    sidebar.update(changed);
    if (id && changed.history) load(get(`/conversations/${id}`));
    if (!id) {
      refill(column, state.documents, () => (state.documents ? welcome() : emptyLibrary()));
      box.hidden = !state.documents;
    }
    for (const turn of turns.values()) turn.update();
  }
  return { element: sidebar.element, update };
}

function welcome() {
  return h(
    ".blank",
    h("h1", `Ask ${counted(state.documents, "document")}`),
    h(
      "p",
      "Each sentence of an answer cites the words that it rests on. Choose its number to see them on their page.",
    ),
  );
}

function composer(id) {
  const input = h("textarea", {
    rows: 1,
    value: draft.question,
    placeholder: id ? "Ask a follow-up question" : "Ask a question",
    "aria-label": "Question",
    "data-main": true,
    oninput: () => (draft.question = input.value),
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      input.form.requestSubmit();
    },
  });
  async function send() {
    const asked = {
      question: input.value,
      effort: draft.effort,
      scope: sharedScope,
      conversation: id,
    };
    const job = await post("/questions", asked);
    input.value = draft.question = "";
    location.assign(`#/ask/${job.parent}`);
  }
  const effort = select("Effort", EFFORTS, draft.effort, (value) => (draft.effort = value));
  return form(
    ".composer",
    send,
    h(".entry", input, h("button.primary", "Ask")),
    errorLine(),
    h(".scope", scopeBar(sharedScope, { kinds: true }), effort),
  );
}
