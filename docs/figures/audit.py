"""Draws docs/images/audit.png: the audit of a home that is not accessible."""

import io

from PIL import Image
from studio import IMAGES

import rollwalk as rw

world = rw.scenes.home(3, accessible=False)
plan = Image.open(io.BytesIO(rw.audit(world)._repr_png_()))
plan.thumbnail((950, 950), Image.Resampling.LANCZOS)
plan = plan.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
plan.save(IMAGES / "audit.png", optimize=True)
