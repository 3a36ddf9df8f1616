// Stepping through a long list.

import { h, iconButton } from "./dom.js";
import { counted, figure } from "./format.js";

export function pager({ start, size, total }, go) {
  if (total <= size && !start) return h("p.muted.pager", counted(total, "document"));
  return h(
    ".pager",
    h(
      "span.muted",
      `${figure(start + 1)}–${figure(Math.min(start + size, total))} of ${counted(total, "document")}`,
    ),
    iconButton("left", "Previous documents", () => go(Math.max(start - size, 0)), {
      disabled: start === 0,
    }),
    iconButton("right", "Next documents", () => go(start + size), {
      disabled: start + size >= total,
    }),
  );
}
