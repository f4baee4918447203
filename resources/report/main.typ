// The examination report. `sigapp/report/content.py` and `figures.py` supply the data.

#import "parts.typ": *
#let data = json(bytes(sys.inputs.data))

#set document(title: "Signature examination report")
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.58em, spacing: 0.9em)
#set heading(numbering: "1")
#show heading: set text(size: 12.5pt, fill: accent)
#show heading: set block(above: 17pt, below: 9pt)

#let front(exam) = {
  text(size: 21pt, weight: "bold", fill: accent)[Signature examination report]
  v(-12pt)
  line(length: 100%, stroke: 1pt + accent)
  facts(
    columns: (auto, 1.25fr, auto, 1fr),
    [Case], given(exam.case), [Examiner], given(exam.examiner),
    [Exhibit], given(exam.exhibit), [Examined], exam.made,
    [Writer], given(exam.writer), [Examination],
    [No. #exam.number#if exam.imported_as != none [, imported; first No. #exam.imported_as]],
  )
  if exam.synthetic {
    notice[*Synthetic.* This writer and these signatures were generated for demonstration.]
  }
}

#let question(exam) = [
  = The question
  The questioned signature was compared with #exam.used, taken to be the writer's own, to weigh
  two propositions against each other:
  #enum(numbering: "A.", ..data.propositions)
  #let figures = exam.figures
  #let index = if figures.heat == none { 0 } else { figures.heat.closest }
  #grid(
    columns: (1fr, 1fr), gutter: 10pt,
    plate(figures.questioned)[The questioned signature, as cleaned],
    plate(figures.references.at(index))[
      Reference #exam.references.at(index).number#if figures.heat != none [, the most like it]
    ],
  )
]

#let result(exam) = [
  = The automatic result
  #let finding = exam.finding
  #let colour = verdict-colours.at(finding.verdict)
  #block(width: 100%, fill: tint, inset: 12pt, breakable: false, stroke: (left: 3pt + colour))[
    #text(size: 15pt, weight: "bold", fill: colour, finding.wording)

    Likelihood ratio of A to B: *#finding.odds*
    (log#sub[10] #calc.round(finding.log10_lr, digits: 2)), by the engine _#(finding.engine)_.
    #ratio-scale(data.scale, data.reach, exam.band, finding.log10_lr)
  ]
  The ratio says how much more probable the observed likeness is under A than under B. It is not
  the probability of either. Ratios #exam.band_words count as inconclusive.
  Sections 6 and 7 give the error rates and the limits, which are part of this result.

  #list(
    ..finding.notes.map(given),
    ..if exam.edits != none { ([The ink was cleaned by hand; section 8 lists every attempt.],) },
    ..if exam.disagreement { ([*The engines disagree*; see section 5.],) },
  )
  #if not exam.reproduced {
    notice[
      *The software or its calibration has changed*, and now scores this signature differently. The
      result is the one recorded on #exam.made, but the pictures were drawn for this report.
    ]
  }
]

#let items(exam) = [
  = The items
  #let entry(item, remarks) = (
    [#given(item.file) \ #hash(item.sha256)],
    small[#item.place#if remarks != () [ \ #remarks.map(given).join("; ")]],
  )
  #listing(
    (auto, 97mm, 1fr),
    ([Item], [File, and its SHA-256], [Place and origin]),
    (
      ([Questioned], ..entry(exam.item, ())),
      ..exam.references.map(known => (
        [Reference #known.number#if not known.used [ \ #small[not used]]],
        ..entry(known, known.remarks),
      )),
    ),
  )
  #small[A box is x, y, width and height, in pixels of the upright page; at 300 dpi for a PDF.]
]

#let preparation(exam) = [
  = Cleaning, and every attempt
  #let figures = exam.figures
  #let plates = (
    (figures.original, [As it lies on the document]),
    (figures.unedited, [After automatic cleaning alone]),
    (figures.questioned, [As compared]),
  ).filter(((file, _)) => file != none)
  #grid(columns: (1fr,) * plates.len(), gutter: 10pt, ..plates.map(one => plate(..one, height: 28mm)))
  #block(sticky: true)[The original is stored unaltered. These steps were taken on a copy:]
  #enum([The ink was separated from the paper.], ..exam.steps, ..if exam.edits != none { ([The examiner applied #exam.edits by hand.],) })
  #if exam.attempts.len() == 1 [This signature has been examined once against this writer.] else [
    #block(sticky: true)[This signature has been examined #exam.attempts.len() times against this writer:]
    #show table: it => block(breakable: exam.attempts.len() > 6, it)
    #listing(
      (auto, auto, auto, 1fr, 1.3fr, auto),
      ([No.], [When, and by whom], [Engine], [Manual clean-up], [Result], [Ratio]),
      exam.attempts.map(attempt => (
        if attempt.number == exam.number [*#attempt.number* \ #small[this]] else [#attempt.number],
        box(width: 34mm)[#attempt.made \ #small(given(attempt.examiner))],
        [#attempt.engine \ #small[#attempt.references ref.]],
        [#attempt.edits \ #small[box #attempt.box]],
        attempt.wording,
        attempt.odds,
      )),
    )
  ]
]

#let comparison(exam) = [
  = The comparison
  #let figures = exam.figures
  #grid(
    columns: (1fr,) * if exam.references.len() < 12 { 4 } else { 5 }, gutter: 7pt,
    plate(figures.questioned, height: 17mm, edge: 1.2pt + ink)[*Questioned*],
    ..exam.references.zip(figures.references).map(((known, file)) => plate(file, height: 17mm)[
      Reference #known.number#if not known.used [, not used]
    ]),
  )
  #small[Each picture is scaled to fit its frame.]
  #if figures.heat != none {
    let heat = figures.heat
    plate(heat.picture, height: 48mm, grid(
      columns: (1fr, auto, auto, auto), gutter: 5pt, align: horizon,
      [*Heat map.* How well each stroke is matched in the references.],
      heat.ends.first(),
      image(heat.legend, width: 24mm, height: 6pt, fit: "stretch"),
      heat.ends.last(),
    ))
  }
  #if figures.retinas != none {
    plate(figures.retinas.picture, height: 66mm)[*Retinas.* #figures.retinas.caption]
  }
]

#let engines(exam) = [
  = Each engine's opinion
  #block(sticky: true)[
    The result in section 2 is that of the first engine alone. All examine the same ink, so their
    ratios are not independent and must not be multiplied.
  ]
  #listing(
    (1.4fr, 1fr, 21mm, 15mm, 19mm),
    ([Engine], [Result], [Ratio], [Score], [Equal error rate]),
    (
      ..exam.engines.map(one => (
        [*#one.engine* \ #small[#one.method. \ Version #one.version, calibration #one.calibration]],
        [#one.wording#for note in one.notes.filter(note => note not in exam.finding.notes) [ \ #small(given(note))]],
        one.odds, one.score, one.eer,
      )),
      ..exam.silent.map(one => (strong(one.engine), table.cell(colspan: 4)[No opinion. #given(one.why)])),
    ),
    align: (left, left, right, right, right),
  )
]

#let reliability(exam) = [
  = Measured error rates
  #block(sticky: true)[
    The engine _#(exam.finding.engine)_ was calibrated on #given(exam.rates.origin). It was tested with
    #exam.rates.references for each writer, in comparisons of #exam.rates.trials, each by a fit that had
    not seen that writer, with the default inconclusive band. This examination used #exam.used.
  ]
  #block(breakable: false, listing((1fr, auto), ([Outcome], [Share]), exam.rates.rows, align: (left, right)))

  = Limits
  #list(
    ..data.limits,
    [Only images were examined. Pen pressure, the order of strokes, and whether the signature is
      original ink on the paper were not.],
  )
]

#let conclusion(exam) = [
  = The examiner's conclusion
  #for (n, opinion) in exam.opinions.enumerate() [
    #block(sticky: true)[
      *#opinion.wording*#if n + 1 < exam.opinions.len() [ (later revised)] \
      #small[
        Recorded by #given(opinion.examiner) on #opinion.recorded#if opinion.blind [, before the automatic result was shown].
      ]
    ]
    #if opinion.text != "" { block(given(opinion.text)) }
  ]
  #block(breakable: false, {
    writing-lines(if exam.opinions == () { 3 } else { 1 })
    v(26pt)
    grid(
      columns: (1.2fr, 1.4fr, 0.8fr), column-gutter: 16pt, inset: (top: 5pt),
      stroke: (top: 0.6pt + ink), ..([Name], [Signature], [Date]).map(small),
    )
    small[Examined with sigapp #exam.release. Report written on #data.printed.]
  })
]

#for (serial, exam) in data.examinations.enumerate() {
  let last = label("end-" + str(serial))
  set page(
    paper: "a4",
    margin: (x: 22mm, top: 20mm, bottom: 24mm),
    footer: context small(grid(
      columns: (1fr, auto), gutter: 12pt,
      [Signature examination No. #exam.number#if exam.case != "" [ · Case #given(shortened(exam.case))]#if exam.synthetic [ · Synthetic]],
      [Page #counter(page).display() of #counter(page).at(last).first()],
    )),
  )
  counter(page).update(1)
  counter(heading).update(0)
  let summary = (front, question, result, conclusion)
  for section in summary + (comparison, engines, reliability, preparation, items) { section(exam) }
  [#metadata(none)#last]
}
