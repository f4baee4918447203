// There is no field for a name: handwriting on the sheet could be enrolled as a signature.
#set document(title: "Specimen signatures")
#set page(paper: "a4", margin: (x: 14mm, top: 20mm, bottom: 22mm))
#set text(size: 10pt)

#text(size: 16pt, weight: "bold")[Specimen signatures]

Sign once in each box, at your usual size and speed, with a dark pen. Keep clear of the lines.
Pause between signatures, and do not copy the one before. Write nothing else on this side: put the
name and the date on the back. Scan the whole sheet at 300 dpi, in grey or in colour.

#v(2mm)
#grid(columns: (1fr, 1fr), rows: (37mm,) * 6, stroke: 0.6pt + luma(110), ..([],) * 12)
