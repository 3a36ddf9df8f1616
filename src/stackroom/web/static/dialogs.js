// Dialogs, and the brief notice at the foot of the page.

import { button, fill, h } from "./dom.js";
import { message } from "./format.js";
import { poll } from "./state.js";

const TOAST_MS = 8000;
let timer;

export function toast(text) {
  const element = document.getElementById("toast");
  fill(element, h("p", message(text)));
  clearTimeout(timer);
  timer = setTimeout(() => fill(element), TOAST_MS);
}

/** A handler that makes a change, and shows what came of it at once. */
export function acting(action) {
  return async (event) => {
    try {
      await action(event);
    } catch (error) {
      toast(error.message);
    }
    poll();
  };
}

/** A form that cannot be sent twice at once, and shows its failure in the `.error` within it. */
export function form(look, submit, ...children) {
  let isSending = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    const failure = element.querySelector(".error");
    isSending = true;
    element.setAttribute("aria-busy", "true");
    fill(failure);
    try {
      await submit();
    } catch (error) {
      fill(failure, message(error.message));
    }
    isSending = false;
    element.removeAttribute("aria-busy");
    poll();
  };
  const element = h(`form${look}`, { onsubmit }, children);
  return element;
}

export const errorLine = () => h("p.error", { role: "alert" });

export function dialog({ title, body, action, submit, danger = false }) {
  const send = async () => {
    await submit();
    element.close();
  };
  const cancel = button("Cancel", () => element.close(), "", { autofocus: danger });
  const confirm = h(`button${danger ? ".danger" : ".primary"}`, action);
  const content = form("", send, h("h2", title), body, errorLine(), h(".actions", cancel, confirm));
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, content);
  document.body.append(element);
  element.showModal();
}
