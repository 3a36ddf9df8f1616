// Building elements. Text only ever becomes a text node; the page's policy forbids parsing HTML.

const ICONS = {
  add: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  list: "M4 7h16M4 12h16M4 17h16",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  delete: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  download: "M12 4v11M7.5 11l4.5 4.5L16.5 11M5 20h14",
  folder: "M3 6h6l2 2h10v11H3z",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  check: "M5 12.5l4.5 4.5L19 7.5",
};
const PROPERTIES = new Set(["value", "checked", "selected"]);

export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  if (props?.constructor !== Object) [props, children] = [{}, [props, ...children]];
  element.append(...nodes(children));
  if (classes.length) element.className = classes.join(" ");
  if (name === "input" || name === "textarea") {
    // Some browsers send what is typed to a spelling service, or keep it to offer again.
    props = { spellcheck: "false", autocomplete: "off", dir: "auto", ...props };
  }
  for (const [key, value] of Object.entries(props)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (PROPERTIES.has(key)) element[key] = value;
    else if (value === true) element.setAttribute(key, "");
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  return element;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

const shown = new WeakMap();

/** Rebuilds only when `key` differs from last time, and keeps the focus where it was. */
export function refill(element, key, build) {
  const text = JSON.stringify(key);
  if (shown.get(element) === text) return false;
  shown.set(element, text);
  const controls = () => [...element.querySelectorAll("a, button, summary")];
  const nameOf = (control) =>
    control.dataset.key ?? control.ariaLabel ?? control.href ?? control.textContent;
  const focused = controls().includes(document.activeElement) && nameOf(document.activeElement);
  fill(element, build());
  if (focused)
    controls()
      .find((each) => nameOf(each) === focused)
      ?.focus({ preventScroll: true });
  return true;
}

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function button(label, onclick, look = "", props = {}) {
  return h(`button${look}`, { type: "button", onclick, ...props }, label);
}

export function iconButton(name, label, onclick, props = {}) {
  return button(icon(name), onclick, ".icon", { "aria-label": label, title: label, ...props });
}

/** `options` maps each value to its label. */
export function select(label, options, value, onchange = () => {}) {
  const choices = Object.entries(options).map(([key, text]) => h("option", { value: key }, text));
  const changed = (event) => onchange(event.target.value);
  return h("select", { "aria-label": label, value, onchange: changed }, choices);
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

export function checkbox(label, props) {
  return h("label.check", h("input", { type: "checkbox", ...props }), label);
}

/** Text with these [start, end) ranges marked. The server counts code points, as this does. */
export function marked(text, ranges) {
  const letters = Array.from(text);
  const parts = [];
  let at = 0;
  for (const [start, end, look = ""] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const [from, to] = [Math.max(start, at), Math.min(end, letters.length)];
    if (from >= to) continue;
    parts.push(
      letters.slice(at, from).join(""),
      h(`mark${look}`, letters.slice(from, to).join("")),
    );
    at = to;
  }
  return [...parts, letters.slice(at).join("")];
}
