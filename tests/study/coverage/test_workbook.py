from hazop_annotator.tabular.workbooks import read_workbook
from tests.result_studies import BLANK, DARK, FOG, GLARE, UGLY, ids, scored_study


def test_the_workbook_explains_its_cells_and_lists_their_frames(tmp_path):
    with scored_study(tmp_path, "=road") as study:
        study.desk("Ann").mark_searched("=road", UGLY)
        study.export("coverage", tmp_path / "coverage.xlsx")
    matrix, legend, counts, frames = read_workbook(tmp_path / "coverage.xlsx").values()
    hids = (BLANK, DARK, FOG, UGLY, GLARE)

    def cells(sheet):
        return [next(row[3:] for row in sheet if row[0] == hid) for hid in hids]

    assert matrix[0][3:] == ["=road"]
    assert cells(matrix) == [["single"], ["single"], ["too-small"], ["absent"], ["none"]]
    assert cells(counts) == [[5, ""], [1, 1], [0, ""], [0, ""], ["", ""]]
    meanings = {row[0]: row[1:] for row in legend}
    assert meanings["single"][:2] == ["yes", 2]
    assert meanings["none"][:2] == ["no", 113]
    assert meanings["none"][2].startswith("not searched")
    assert [(row[0], row[3], row[6]) for row in frames[1:]] == [
        *((FOG, frame, "outlined") for frame in ids(12, 13)),
        *((BLANK, frame, "outlined") for frame in ids(0, 1, 2, 3, 4)),
        (DARK, *ids(5), "not outlined"),
    ]
