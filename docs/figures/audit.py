"""Draws docs/images/audit.png: the audit of a home that is not accessible."""

from pathlib import Path

from PIL import Image

import rollwalk as rw
from rollwalk.cli import survey, survey_picture

world = rw.scenes.home(3, accessible=False)
plan = survey_picture.draw(survey.survey(world, world.start, {}), "A chair of 0.65 by 1.04 m")
plan.thumbnail((950, 950), Image.Resampling.LANCZOS)
plan = plan.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
plan.save(Path(__file__).resolve().parents[1] / "images" / "audit.png", optimize=True)
