// The report's building blocks. Text from the data is shown as it is, and never evaluated.

#let ink = rgb("#181c26")
#let muted = rgb("#565d6b")
#let rule = rgb("#c3c8d1")
#let tint = rgb("#f3f5f8")
#let accent = rgb("#1d3a63")
#let verdict-colours = (genuine: rgb("#144e96"), forged: rgb("#b04a06"), inconclusive: muted)

#let small(body) = text(size: 8.5pt, fill: muted, body)
#let hash(digits) = text(font: "DejaVu Sans Mono", size: 6.8pt, fill: muted, digits)

// A user's text, which may be a file name too long for the line.
#let given(words) = {
  show regex("[\w.&&[:ascii:]]{40,}"): run => run.text.clusters().join(sym.zws)
  if words == "" { text(fill: muted)[Not stated] } else { words }
}

#let shortened(words) = {
  if words.clusters().len() > 50 { words.clusters().slice(0, 50).join() + "…" } else { words }
}

#let facts(columns: (auto, 1fr), ..cells) = grid(
  columns: columns,
  column-gutter: 12pt,
  row-gutter: 7pt,
  ..cells.pos().enumerate().map(((n, cell)) => if calc.even(n) { text(fill: muted, cell) } else { cell }),
)

#let listing(columns, header, rows, ..options) = {
  set text(size: 9.5pt)
  set table.cell(breakable: false)
  table(
    columns: columns,
    inset: (x: 5pt, y: 4.5pt),
    stroke: (_, row) => (bottom: if row == 0 { 0.7pt + ink } else { 0.4pt + rule }),
    ..options,
    table.header(..header.map(strong)),
    ..rows.flatten(),
  )
}

#let notice(body) = block(width: 100%, inset: 8pt, stroke: 0.7pt + ink, breakable: false, body)

#let plate(file, caption, height: 30mm, edge: 0.4pt + rule) = block(breakable: false, {
  block(width: 100%, stroke: edge, inset: 4pt, below: 5pt,
    image(file, width: 100%, height: height, fit: "contain"))
  small(caption)
})

// The verbal scale on both sides of 1, with the inconclusive band and a pointer at the result.
#let ratio-scale(steps, reach, band, value) = layout(size => {
  let x(ratio) = size.width * (calc.clamp(ratio, -reach, reach) + reach) / (2 * reach)
  let centred(at, dy, body) = place(dx: x(at) - 30mm, dy: dy, box(width: 60mm, align(center, body)))
  set text(size: 7.5pt)
  set par(leading: 2pt)
  block(width: 100%, height: 66pt, {
    for (side, colour) in ((-1, verdict-colours.forged), (1, verdict-colours.genuine)) {
      for (n, step) in steps.enumerate().slice(1) {
        let end = steps.at(n + 1, default: (from: reach)).from
        let (left, right) = (side * step.from, side * end).sorted()
        place(dx: x(left), dy: 10pt, box(
          width: x(right) - x(left), height: 20pt, stroke: 0.8pt + white,
          fill: colour.lighten(100% - 13% * n), align(center + horizon, step.words),
        ))
        let times = str(calc.round(calc.pow(10.0, step.from)))
        centred(side * step.from, 34pt, if times.len() > 3 { times.slice(0, -3) + ",000" } else { times })
      }
    }
    centred(0, 17.5pt)[none]
    place(dx: x(band.lower), dy: 44pt, box(
      width: x(band.upper) - x(band.lower), height: 3pt, stroke: (top: none, rest: 0.6pt + muted),
    ))
    centred((band.lower + band.upper) / 2, 51pt, text(fill: muted)[inconclusive])
    place(left, dy: 51pt, text(fill: verdict-colours.forged)[← Support for imitation or disguise])
    place(right, dy: 51pt, text(fill: verdict-colours.genuine)[Support for a genuine signature →])
    place(dx: x(value) - 5pt, polygon(fill: ink, (0pt, 0pt), (10pt, 0pt), (5pt, 10pt)))
  })
})

#let writing-lines(count) = for _ in range(count) {
  block(width: 100%, height: 22pt, spacing: 0pt, stroke: (bottom: 0.4pt + rule))
}
