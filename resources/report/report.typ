// The report as a PDF. report/pdf.py supplies the data, whose blocks are those of report/blocks.py.
#let (report, theme, font) = json("report.json")
#let (accent, muted, border) = (theme.accent, theme.muted, theme.border).map(rgb)
#let gap = 11pt

#set document(title: report.title + ": hazard report")
#set page(
  paper: "a4",
  margin: (x: 39pt, top: 42pt, bottom: 53pt),
  footer: context text(6.75pt, muted)[#report.imprint #h(1fr) #counter(page).display()],
)
// Letters that these fonts lack come from any other on the system. A line is 1.45 em high.
#set text(9pt, rgb(theme.text), font: (font, "Helvetica Neue", "Arial", "DejaVu Sans"))
#set text(top-edge: 1.07em, bottom-edge: -0.38em, overhang: false)
#set par(leading: 0pt, spacing: 6pt)
// A long word stays whole if a line can hold it, and else breaks anywhere.
#show regex("[\p{Latin}\p{Greek}\p{Cyrillic}\p{P}[:graph:]]{16,}"): word => {
  box(word.text.clusters().chunks(4).map(array.join).join(box()))
}

#show heading.where(level: 1): it => block(
  width: 100%, above: 15pt, below: 7pt, inset: (bottom: 2pt), stroke: (bottom: 0.5pt + border),
  text(12.75pt)[#counter(heading).display() #h(4pt) #it.body],
)
#show heading.where(level: 2): it => block(above: 12pt, below: 4pt, text(9.75pt, it.body))

#let shortened(title) = {
  let letters = title.clusters()
  if letters.len() <= 200 { title } else { letters.slice(0, 199).join() + "…" }
}

// On one page, unless it is taller than that.
#let together(most, body) = layout(size => {
  block(breakable: measure(body, width: size.width).height > most, body)
})

// Down three columns.
#let in-columns(items) = grid(
  columns: (1fr,) * 3,
  column-gutter: gap,
  ..items.chunks(calc.ceil(items.len() / 3)).map(column => stack(spacing: 1.5pt, ..column)),
)

#let answer-card(answer) = together(300pt, block(
  width: 100%, inset: (x: 13.5pt, y: 9pt),
  fill: accent.lighten(94%), stroke: (left: 2.25pt + accent),
  {
    set text(8.25pt)
    set par(spacing: 0.75pt)
    block(sticky: true, text(muted, answer.question))
    block(sticky: true, below: 2pt, text(13.5pt, strong(answer.headline)))
    answer.details.map(par).join()
  },
))

#let contents = context in-columns(query(heading.where(level: 1)).map(section => {
  let start = section.location()
  set text(7.5pt)
  link(start, grid(
    columns: (10pt, 1fr, 42pt), column-gutter: 6pt, align: (right, left, left),
    text(muted, str(counter(heading).at(start).first())),
    section.body,
    text(muted)[p. #start.page()],
  ))
}))

#let data-table(columns, rows) = {
  set text(7.5pt)
  set table.cell(breakable: false)
  let titles = columns.map(title => text(6.75pt, muted, strong(title.trim(">", at: end))))
  let body = table(
    columns: columns.len(),
    column-gutter: 1fr,
    align: columns.map(title => if title.ends-with(">") { right } else { left }),
    inset: (x, _) => (y: 3pt, left: if x > 0 { gap } else { 0pt }, right: 0pt),
    stroke: none,
    table.header(..titles, table.hline(stroke: 0.5pt + muted)),
    ..rows.map(row => (row, table.hline(stroke: 0.5pt + border))).flatten(),
  )
  block(below: 9pt, if rows.len() <= 8 { together(200pt, body) } else { body })
}

// A figure's own margins hang out of the column.
#let chart(file, strips, scale) = block(inset: (x: -8.9pt), below: 0pt, {
  for page in range(1, strips + 1) {
    block(spacing: 0pt, image(file, page: page, width: scale * 100%))
  }
})

// Row by row, so that a page may end anywhere but under the heading.
#let entry-list(entries) = {
  set text(6.75pt, top-edge: 1em, bottom-edge: -0.3em)
  let items = entries.map(entry => grid(
    columns: (2.25pt, 26pt, 1fr),
    pad(top: 2pt, rect(height: 5.25pt, width: 100%, fill: rgb(entry.colour))),
    align(right, pad(right: 4.5pt, text(muted, str(entry.hid)))),
    [#strong(shortened(entry.title)) \ #text(muted, entry.criterion)],
  ))
  for row in items.chunks(3) { block(spacing: 3.5pt, breakable: false, in-columns(row)) }
}

#let example-card(example, blank-height) = {
  let (entry, jpeg, lack, note, origin) = example
  set text(6.75pt, top-edge: 1.02em, bottom-edge: -0.33em)
  set par(spacing: 1.5pt)
  let picture = if jpeg != none { image(jpeg, width: 100%) } else {
    let words = align(horizon, text(7.5pt, muted, lack))
    block(width: 100%, height: blank-height, inset: (x: 9pt), fill: rgb(theme.window), words)
  }
  block(below: 5pt, stack(picture, rect(width: 100%, height: 2.25pt, fill: rgb(entry.colour))))
  par(text(7.5pt, strong[#entry.hid #shortened(entry.title)]))
  par(entry.criterion)
  for line in (note, origin).filter(line => line != "") { par(text(muted, line)) }
}

#let gallery(examples) = for row in examples.chunks(3) {
  let blank-height = if row.any(example => example.jpeg != none) { 110pt } else { 33pt }
  let cards = row.map(example => example-card(example, blank-height))
  block(below: 12pt, breakable: false, in-columns(cards))
}

// What each kind of block becomes.
#let kinds = (
  Heading: it => heading(level: 2, it.text),
  Paragraph: it => if it.is_aside { par(text(7.5pt, muted, it.text)) } else { par(it.text) },
  Notice: it => block(
    width: 100%, inset: (x: 10.5pt, y: 6pt), breakable: false,
    fill: rgb(theme.warning).lighten(91%), text(8.25pt, it.text),
  ),
  Grid: it => data-table(it.columns, it.rows),
  Chart: it => chart(it.file, it.strips, it.scale),
  Entries: it => entry-list(it.entries),
  Gallery: it => gallery(it.examples),
)

#block(below: 0pt, text(7.5pt, accent)[*HAZARD REPORT*])
#block(spacing: 1.5pt, {
  set text(21pt, top-edge: 0.97em, bottom-edge: -0.28em)
  strong(shortened(report.title))
})
#block(below: 13.5pt, text(muted, report.facts))
#for (place, words) in report.scope.enumerate() { par(if place == 0 [*Scope.* #words] else { words }) }
#for answer in report.answers { block(above: 7.5pt, below: 7.5pt, answer-card(answer)) }
#block(above: 12pt, below: 10pt, report.preface)
#contents

#for section in report.sections {
  heading(numbering: "1", section.title)
  for (place, it) in section.blocks.enumerate() {
    let next = section.blocks.at(place + 1, default: (kind: none)).kind
    let is-introduction = next in ("Chart", "Entries", "Gallery", "Grid") or (place == 0 and next != none)
    let body = kinds.at(it.kind)(it)
    if it.kind == "Paragraph" and is-introduction { block(sticky: true, body) } else { body }
  }
}
