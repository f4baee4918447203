"""File -> pages -> signature regions -> clean ink."""
