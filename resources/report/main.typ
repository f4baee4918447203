// Sets the blocks of `sigapp/report/blocks.py`. Text is shown as it is, and never evaluated.

#import "ratio-scale.typ": ratio-scale
#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#181c26")
#let muted = rgb("#565d6b")
#let rule = rgb("#c3c8d1")
#let accent = rgb("#1d3a63")
#let alert = rgb("#a3182e")
#let small(body) = text(size: 8.5pt, fill: muted, body)

#set document(title: data.title)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.55em, spacing: 0.85em)
#show heading: set text(fill: accent)
#show heading.where(level: 1): set text(size: 13pt)
#show heading.where(level: 2): set text(size: 11pt)
#show heading: set block(above: 14pt, below: 8pt)
#set page(
  width: 210mm,
  height: if data.endless { auto } else { 297mm },
  margin: (x: 22mm, top: 20mm, bottom: 22mm),
  header: if data.draft and data.margins {
    align(center, text(size: 13pt, weight: "bold", fill: alert)[DRAFT])
  },
  footer: context if data.margins { small(grid(
    columns: (1fr, auto), gutter: 12pt,
    data.footer,
    if not data.endless [Page #counter(page).display("1 of 1", both: true)],
  )) },
)

// A file's name or a hash may be too long for its line.
#show regex("[\w.&&[:ascii:]]{65,}"): run => run.text.clusters().join(sym.zws)
#let cell(value) = if type(value) == array {
  value.at(0)
  if value.at(1) != "" { linebreak(); small(value.at(1)) }
} else { value }
#let drawn(one) = image(one.file, width: one.width * 1mm, height: one.height * 1mm, fit: "stretch")

#let setters = (
  Heading: it => {
    if it.new_page { pagebreak(weak: true) }
    heading(level: it.level, it.text)
  },
  Text: it => (
    plain: par,
    lead-in: words => block(sticky: true, par(words)),
    strong: words => block(sticky: true, par(strong(words))),
    small: words => par(small(words)),
    notice: words => block(width: 100%, inset: 7pt, stroke: 0.7pt + ink, words),
  ).at(it.style)(it.text),
  Bullets: it => list(..it.items),
  Facts: it => block(sticky: true, grid(
    columns: (32mm, 1fr), column-gutter: 8pt, row-gutter: 6.5pt,
    ..it.rows.map(((name, value)) => (text(fill: muted, name), value)).flatten(),
  )),
  Table: it => {
    set text(size: 9.5pt)
    // A long note must be able to run on to the next page.
    let kept(value) = table.cell(breakable: json.encode(value).len() > 600, cell(value))
    table(
      columns: it.shares.map(share => share * 1fr),
      inset: (x: 4pt, y: 4.5pt),
      stroke: (_, row) => (bottom: if row == 0 { 0.7pt + ink } else { 0.4pt + rule }),
      table.header(..it.header.map(strong)),
      ..it.rows.map(row => row.map(kept)).flatten(),
    )
  },
  Pictures: it => grid(
    columns: (1fr,) * it.columns, column-gutter: 5mm, row-gutter: 4mm, align: bottom,
    ..it.pictures.map(one => grid.cell(breakable: false, {
      block(stroke: 0.4pt + rule, inset: 0.6pt, below: 4pt, drawn(one))
      small(one.caption)
    })),
  ),
  RatioScale: it => ratio-scale(data.scale, data.reach, it.band, it.log10_lr),
  Signing: it => block(breakable: false, above: 20mm, grid(
    columns: (2fr, 1fr), column-gutter: 16pt, inset: (top: 5pt), stroke: (top: 0.6pt + ink),
    [#it.name \ #small(it.role)], small[Date],
  )),
)

#if data.titled and (data.laboratory != "" or data.logo != none) {
  grid(
    columns: (1fr, auto), align: horizon, gutter: 8pt,
    text(size: 12pt, weight: "bold", fill: muted, data.laboratory),
    if data.logo != none { drawn(data.logo) },
  )
}
#if data.titled {
  block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 1pt + accent),
    text(size: 20pt, weight: "bold", fill: accent, data.title))
}
#for _ in range(1, data.blank_pages) { pagebreak() }
#for one in data.blocks { setters.at(one.kind)(one) }
