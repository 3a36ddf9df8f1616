// A page as a picture, with a box over each cited line.

import { request } from "./api.js";
import { fill, h } from "./dom.js";

const PAGE_SHAPE = 1.42; // The height of A4 over its width: `pixels` is of the long side.
const [LEAST_PIXELS, MOST_PIXELS] = [1000, 4000];

export async function drawPage({ body, sha256, page, zoom, marks, mark, isWanted }) {
  const wanted = Math.ceil(body.clientWidth * zoom * devicePixelRatio * PAGE_SHAPE);
  const pixels = Math.min(Math.max(wanted, LEAST_PIXELS), MOST_PIXELS);
  const response = await request("GET", `/documents/${sha256}/pages/${page}?pixels=${pixels}`);
  const image = h("img", { src: URL.createObjectURL(await response.blob()), alt: `Page ${page}` });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  if (!isWanted()) return;

  const boxes = marks.flatMap((each) =>
    each.source.boxes
      .filter((box) => box.page === page)
      .map((box) => highlight(box, each === mark)),
  );
  const sheet = h(".sheet", { "data-page": page }, image, boxes);
  sheet.style.width = `${zoom * 100}%`;
  const isSamePage = body.querySelector(".sheet")?.dataset.page === String(page);
  const middle = (body.scrollTop + body.clientHeight / 2) / body.scrollHeight;
  fill(body, sheet);
  const current = sheet.querySelector(".current");
  if (current) reveal(current, body);
  else body.scrollTop = isSamePage ? middle * body.scrollHeight - body.clientHeight / 2 : 0;
}

function highlight(box, isCurrent) {
  const element = h(isCurrent ? ".highlight.current" : ".highlight");
  const percent = (fraction) => `${fraction * 100}%`;
  Object.assign(element.style, {
    left: percent(box.left),
    top: percent(box.top),
    width: percent(box.right - box.left),
    height: percent(box.bottom - box.top),
  });
  return element;
}

/** Unlike scrollIntoView, it moves nothing but the document. */
export function reveal(element, body) {
  const [inner, outer] = [element.getBoundingClientRect(), body.getBoundingClientRect()];
  body.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2.5;
  body.scrollLeft += inner.left - outer.left - Math.max(outer.width - inner.width, 0) / 2;
}
