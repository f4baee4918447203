// The verbal scale on both sides of 1, with the inconclusive band and a pointer at the result.
#let ink = rgb("#181c26")
#let muted = rgb("#565d6b")
#let verdict-colours = (genuine: rgb("#144e96"), forged: rgb("#b04a06"))

#let ratio-scale(steps, reach, band, value) = layout(size => {
  let x(ratio) = size.width * (calc.clamp(ratio, -reach, reach) + reach) / (2 * reach)
  let centred(at, dy, body) = place(dx: x(at) - 30mm, dy: dy, box(width: 60mm, align(center, body)))
  set text(size: 7.5pt)
  set par(leading: 2pt)
  block(width: 100%, height: 60pt, breakable: false, {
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
