import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^ *(?:import (\w+)[\w.]*(?: as \w+)?$|from (\w+)[\w.]* import )", re.M)
PROVIDERS = {
    "cv2": "opencv-python-headless",
    "distributed": "dask",
    "google": "protobuf",
    "huggingface_hub": "huggingface-hub",
    "PIL": "pillow",
    "PySide6": "PySide6-Essentials",
    "python_calamine": "python-calamine",
    "Stemmer": "PyStemmer",
    "yaml": "pyyaml",
}


def test_exactly_the_imported_libraries_are_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["dask"]]
    sources = (path.read_text("utf-8") for path in (ROOT / "hazop_annotator").rglob("*.py"))
    modules = {"".join(names) for text in sources for names in IMPORT.findall(text)}
    libraries = modules - sys.stdlib_module_names - {"hazop_annotator"}
    declared = {re.match(r"[\w-]+", each)[0] for each in requirements}
    assert {PROVIDERS.get(name, name) for name in libraries} == declared
