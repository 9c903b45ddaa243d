"""The list of drawing tools."""

from hazop_annotator.gui.viewer import tools
from hazop_annotator.gui.viewer.fill_tool import FillTool
from hazop_annotator.gui.viewer.outline_tool import OutlineTool

# Each with its command's title, key and icon.
TOOLS: dict[str, tuple[type[tools.RegionTool], str, str, str]] = {
    "select": (tools.SelectTool, "Select and reshape", "V", "cursor-default-outline"),
    "box": (tools.BoxTool, "Box", "B", "rectangle-outline"),
    "polygon": (tools.PolygonTool, "Polygon", "P", "pentagon-outline"),
    "outline": (OutlineTool, "Click to outline", "Shift+P", "auto-fix"),
    "fill": (FillTool, "Fill by brightness or colour", "Shift+F", "format-color-fill"),
    "brush": (tools.BrushTool, "Brush", "M", "brush"),
    "eraser": (tools.EraserTool, "Eraser", "Shift+M", "eraser"),
}
