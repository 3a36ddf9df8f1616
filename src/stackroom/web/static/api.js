// Requests to the server. A failure is an Error whose message can be shown as it is.

const UNREACHABLE = "Stackroom is not running. Start it with `stackroom serve`; nothing is lost.";

export async function request(method, path, body) {
  const sent = body && {
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`/api${path}`, { method, ...sent });
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (response.ok) return response;
  const said = await response.json().catch(() => ({}));
  throw Object.assign(new Error(said.error ?? `The server answered ${response.status}.`), {
    status: response.status,
  });
}

const json = async (...args) => (await request(...args)).json();
export const get = (path) => json("GET", path);
export const post = (path, body = {}) => json("POST", path, body);
export const put = (path, body) => json("PUT", path, body);
export const remove = (path) => json("DELETE", path);

/** Gives a function that shows only the last request's outcome, in whatever order they end. */
export function latest(show, fail) {
  let turn = 0;
  return async (pending) => {
    const mine = ++turn;
    try {
      const value = await pending;
      if (mine === turn) show(value);
    } catch (error) {
      if (mine === turn) fail(error);
    }
  };
}
