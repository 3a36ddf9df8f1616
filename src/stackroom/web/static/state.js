// The server's state, which this tab polls for while it can be seen.

import { get } from "./api.js";

const BUSY_MS = 300;
const IDLE_MS = 1200;

export const state = { history: null, register: null, jobs: [], roots: [], offline: null };
const listeners = [];
let timer;
let polling = Promise.resolve();

/** The listener is told whether the `history` and the `register` have changed. */
export function onState(listener) {
  listeners.push(listener);
}

export function poll() {
  polling = polling.then(pollOnce).catch(reportError);
  return polling;
}

async function pollOnce() {
  clearTimeout(timer);
  const before = { ...state };
  Object.assign(
    state,
    await get("/state").then(
      (now) => ({ ...now, offline: null }),
      (error) => ({ offline: error.message }),
    ),
  );
  const isAsking = state.jobs.some((job) => job.kind === "question") && !state.offline;
  if (!document.hidden) timer = setTimeout(poll, isAsking ? BUSY_MS : IDLE_MS);
  // A new server counts afresh, so after an absence everything may have changed.
  const isBack = Boolean(before.offline) && !state.offline;
  const changed = {
    history: isBack || state.history !== before.history,
    register: isBack || state.register !== before.register,
  };
  for (const listener of listeners) listener(changed);
}

export function progressOf(id) {
  return state.jobs.find((job) => job.id === id)?.progress ?? null;
}

document.addEventListener("visibilitychange", () => document.hidden || poll());
