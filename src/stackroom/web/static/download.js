// Choosing a format, and what the file may disclose.

import { request } from "./api.js";
import { dialog } from "./dialogs.js";
import { button, checkbox, field, h, icon, select } from "./dom.js";

const KEPT_MS = 60_000;
const RESULT = {
  formats: {
    html: "Web page, with the cited pages",
    pdf: "PDF",
    docx: "Word",
    pptx: "PowerPoint",
    md: "Markdown",
    json: "JSON",
  },
  extras: {
    with_workings: "Add the research, other documents' names, and paths",
    full_pages: "In a web page, show each cited page whole",
  },
};
const GRID = {
  formats: { xlsx: "Excel workbook", csv: "CSV", json: "JSON" },
  extras: {
    name_all: "Name the documents that have no answer",
    with_workings: "Add all names, and links to the original files",
  },
};

export function downloadButton(job, look = "") {
  return button([icon("download"), "Download"], () => choose(job), look);
}

function choose(job) {
  const { formats, extras } = job.kind === "grid" ? GRID : RESULT;
  const format = select("Format", formats, Object.keys(formats)[0]);
  const options = job.kind === "grid" ? { name_all: job.request.scope.places.length > 0 } : {};
  const boxes = Object.entries(extras).map(([name, label]) =>
    checkbox(label, {
      checked: options[name],
      onchange: (event) => (options[name] = event.target.checked),
    }),
  );

  async function submit() {
    const response = await request(
      "GET",
      `/jobs/${job.id}/download/${format.value}?${new URLSearchParams(options)}`,
    );
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: `${job.kind}-${job.id}.${format.value}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  }

  const advice = h("p.muted", "So that it can be passed on, the file holds only what it cites.");
  dialog({
    title: "Download",
    body: [field("Format", format), advice, boxes],
    action: "Save the file",
    submit,
  });
}
