"""A picture of each kind, as output folders store them, and a page to show pictures on."""

import json
from pathlib import Path

from grader.core.results import Picture
from grader.figures.pictures import picture_html
from tests.pages.examples import page_of

_FILE = Path(__file__).with_name("stored_pictures.json")
STORED = {name: Picture(**each) for name, each in json.loads(_FILE.read_bytes()).items()}


def page_with(*pictures):
    """Under a student's page's own styles and script."""
    return page_of("right").replace("</main>", "".join(map(picture_html, pictures)) + "</main>")
