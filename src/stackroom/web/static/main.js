// Which screen is shown. An address holds a number at most, so the browser's history has no words.

import { askScreen } from "./screens/ask.js";
import { fill } from "./dom.js";
import { gridsScreen } from "./screens/grids.js";
import { libraryScreen } from "./screens/library.js";
import { reportsScreen } from "./screens/reports.js";
import { searchScreen } from "./screens/search.js";
import { onState, poll, state } from "./state.js";
import { showStatus } from "./status.js";
import { checkViewer, closeViewer } from "./viewer.js";

const SCREENS = {
  ask: askScreen,
  search: searchScreen,
  reports: reportsScreen,
  grids: gridsScreen,
  library: libraryScreen,
};
const main = document.getElementById("screen");
let screen;

function navigate() {
  const [, name, id] = location.hash.match(/^#\/(\w+)(?:\/(\d{1,9}))?$/) ?? [];
  if (!Object.hasOwn(SCREENS, name)) {
    history.replaceState(null, "", state.documents ? "#/ask" : "#/library");
    return navigate();
  }
  for (const link of document.querySelectorAll(".bar nav a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Stackroom`;
  }
  closeViewer();
  screen = SCREENS[name](id && Number(id));
  fill(main, screen.element);
  screen.update({ history: true, register: true });
  (main.querySelector("[data-main]") ?? main).focus({ preventScroll: true });
}

onState((changed) => {
  showStatus();
  if (!screen) return state.offline || navigate();
  screen.update(changed);
  if (changed.register) checkViewer();
});

addEventListener("hashchange", () => screen && navigate());
addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") closeViewer();
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    main.querySelector("[data-main]")?.focus();
  }
});
poll();
