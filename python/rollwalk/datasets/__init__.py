"""From demonstrations to training data: collecting, exporting, and reading in windows."""

from rollwalk.datasets.collecting import collect
from rollwalk.datasets.exporting import ExportReport, export
from rollwalk.datasets.views import View
from rollwalk.datasets.windows import Windows
from rollwalk.jobs import Report

__all__ = ["ExportReport", "Report", "View", "Windows", "collect", "export"]
