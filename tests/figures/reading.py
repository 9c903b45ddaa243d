"""Reading a figure back."""

from xml.etree import ElementTree

import shiboken6

from hazop_annotator.figures import files


def texts_of(figure):
    svg = ElementTree.fromstring(files.to_svg(figure))
    return ["".join(each.itertext()) for each in svg.iterfind(".//{*}text")]


def spots_of(figure):
    """With their areas in the figure's pixels."""
    parts = list(figure.parts())
    spots = [spot._replace(area=part.place_of(spot)) for part in parts for spot in part.all_spots()]
    for part in parts:
        shiboken6.delete(part)
    return spots
