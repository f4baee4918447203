// One plot of an evaluation. Places run from 0 to 1 along each axis.
#let chart = json(bytes(sys.inputs.chart))
#let side = 330pt
#let colours = ("#0072b2", "#d55e00", "#009e73", "#b8609a", "#b98000", "#5f6774").map(rgb)
#let dashes = ("solid", "dashed", "dash-dotted", "densely-dotted", "densely-dashed")
#let pen(n) = (
  paint: colours.at(calc.rem(n, colours.len())),
  dash: dashes.at(calc.rem(n, dashes.len())),
  thickness: 1.4pt,
  join: "round",
)
#let at(x, y) = (x * side, (1 - y) * side)

#set page(width: auto, height: auto, margin: 14pt, fill: white)
#set text(size: 10pt, font: ("Noto Sans", "Segoe UI", "Helvetica", "DejaVu Sans"))

#let plot = box(width: side, height: side, {
  if chart.band.len() == 2 {
    let (low, high) = chart.band.map(x => calc.clamp(x, 0, 1))
    place(dx: low * side, rect(width: (high - low) * side, height: side, fill: luma(238)))
  }
  for (x, name) in chart.x.marks {
    place(line(start: at(x, 0), end: at(x, 1), stroke: 0.4pt + luma(210)))
    place(dx: x * side - 20pt, dy: side + 5pt, box(width: 40pt, align(center, name)))
  }
  for (y, name) in chart.y.marks {
    place(line(start: at(0, y), end: at(1, y), stroke: 0.4pt + luma(210)))
    place(dx: -45pt, dy: (1 - y) * side - 4pt, box(width: 40pt, align(right, name)))
  }
  place(box(width: side, height: side, clip: true, stroke: 0.6pt + luma(120), {
    for (n, series) in chart.lines.enumerate() {
      let points = series.x.zip(series.y).map(point => at(..point))
      place(curve(stroke: pen(n), curve.move(points.first()), ..points.map(curve.line)))
    }
  }))
})

#let key = {
  for (n, series) in chart.lines.enumerate() {
    box[#box(baseline: -3pt, line(length: 20pt, stroke: pen(n))) #series.name]
    [#h(10pt) ]
  }
  if chart.band.len() == 2 {
    box[#box(width: 20pt, height: 8pt, fill: luma(228)) Inconclusive]
  }
}

#grid(
  columns: (auto, side),
  column-gutter: 28pt,
  row-gutter: (10pt, 22pt, 12pt),
  align: center + horizon,
  [], strong(chart.title),
  rotate(-90deg, reflow: true, chart.y.label), plot,
  [], chart.x.label,
  [], key,
)
