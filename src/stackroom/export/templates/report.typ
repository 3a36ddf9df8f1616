// Sets the paper that it is given as JSON. Its strings are only ever shown, never evaluated.
#let paper = json(bytes(sys.inputs.paper))
#let (ink, muted, accent, rule) = ("#1d2329", "#59636e", "#1f4e79", "#d5d9de").map(rgb)

// U+001F marks where a long word may break.
#let words(string) = string.split("\u{1f}").map(piece => box(piece)).join()
#let shown(string) = string.split(" ").map(word => {
  if "\u{1f}" in word { words(word) } else { word }
}).join(" ")
#let whole(string) = string.replace("\u{1f}", "")

#set document(title: whole(paper.title))
#set page(paper: "a4", margin: (x: 25mm, y: 24mm), footer: context {
  set align(center)
  text(9pt, muted, counter(page).display("1 / 1", both: true))
})
#set text(font: "Libertinus Serif", size: 11pt, fill: ink, hyphenate: false)
#set par(leading: 0.68em, spacing: 1.05em)
#set list(spacing: 0.7em, marker: text(muted)[•])
#show heading.where(level: 1): set text(14.5pt, accent)
#show heading.where(level: 1): set block(width: 100%, above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(10.5pt)

#let way(part) = if part.rtl { rtl } else { ltr }
#let directed(part, body) = {
  set text(dir: way(part))
  body
}

#let marks(ids) = if ids != () {
  let linked = ids.map(id => link(label("source-" + str(id)), str(id)))
  sym.wj + super(typographic: false, size: 0.7em, text(accent, weight: "regular")[\[#linked.join(", ")\]])
}

#let runs(line) = line.map(run => {
  let body = directed(run, shown(run.text))
  if run.link != "" { body = link(label(run.link), body) }
  if run.style == "strong" { strong(body) }
  else if run.style == "aside" { text(0.9em, muted, body) }
  else if run.style == "inference" { text(0.9em, accent, weight: "bold", body) }
  else if run.style == "warning" { text(0.9em, rgb("#7a4b00"), body) }
  else if run.style == "code" { linebreak() + text(7pt, muted, font: "DejaVu Sans Mono", body) }
  else { [#body] }
  marks(run.cites)
}).join(" ")

#let items(entries) = list(..entries.map(item => {
  runs(item.line)
  if item.children != () { items(item.children) }
}))

#let paragraph(part) = {
  set text(dir: way(part))
  let body = runs(part.line)
  if part.anchor != "" { body = [#metadata(none)#label(part.anchor)#body] }
  if part.role == "lead" { par(text(16pt, body)) }
  else if part.role == "notice" { block(width: 100%, fill: rgb("#fdf6e7"), inset: 8pt, text(10pt, body)) }
  else if part.role == "caption" { block(width: 100%, sticky: true, above: 1.5em, below: 0.9em, text(10pt, body)) }
  else if part.role == "small" { block(width: 100%, above: 0.8em, below: 1.2em, text(9.5pt, muted, body)) }
  else { par(body) }
}

// A short table is kept on one page, and with the line under it if it has one.
#let together(sticky, body) = context {
  block(width: 100%, sticky: sticky, breakable: measure(body, width: 160mm).height > 80mm, body)
}

#let tabulated(part) = together(part.form in ("quoted", "sides"), {
  set text(9.5pt, number-width: "tabular")
  set par(leading: 0.5em)
  table(
    columns: part.shares.map(share => if part.form == "quoted" { auto } else { share * 1fr }),
    align: part.numeric.map(numeric => if numeric { right } else { start }),
    inset: (x: 6pt, y: 4.5pt),
    stroke: (x, y) => (top: 0.5pt + if y == 1 and part.header != () { muted } else { rule }),
    table.hline(stroke: 0.7pt + muted),
    ..if part.header != () { (table.header(..part.header.map(name => strong(shown(name)))),) },
    ..part.rows.map(row => row.map(cell => [#runs(cell)])).flatten(),
    table.hline(stroke: 0.7pt + muted),
  )
})

#let pictured(part) = {
  let scale = calc.min(0.6, 453 / part.width, 240 / part.height)
  block(sticky: true, image(bytes(part.data), width: part.width * scale * 1pt, alt: whole(part.description)))
}

#directed(paper, block(width: 100%, below: 0.9em, par(leading: 10pt, text(23pt, weight: "bold", shown(paper.title)))))
#text(10pt, muted, paper.byline)
#block(above: 0.9em, below: 1.4em, line(length: 100%, stroke: 0.7pt + accent))

#for part in paper.blocks {
  if part.kind == "heading" { directed(part, heading(shown(part.text))) }
  else if part.kind == "paragraph" { paragraph(part) }
  else if part.kind == "table" { directed(part, tabulated(part)) }
  else if part.kind == "picture" { pictured(part) }
  else if part.kind == "contents" { outline(depth: 1) }
  else if part.title == "" { text(10.5pt, dir: way(part), items(part.items)) }
  else { heading(level: 2, shown(part.title)); text(9.5pt, items(part.items)) }
}

#set text(9.5pt)
#set par(leading: 0.55em)
#for note in paper.notes [
  #block(below: 0.9em, grid(columns: (2.6em, 1fr), text(accent)[\[#note.id\]], {
    strong(shown(note.reference))
    linebreak()
    if note.caption != "" { text(muted, shown(note.caption) + ": ") }
    directed(note, shown(note.quote))
  }))#label("source-" + str(note.id))
]
