"""Small retinas along the strokes, matched elastically to the references."""
