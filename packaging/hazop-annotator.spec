# PyInstaller's recipe, for Linux, Windows and macOS. packaging/build.py runs it.
import py_compile
import re
import shutil
import sys
import tomllib
from importlib.util import cache_from_source
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE, WORK = Path(SPECPATH), Path(workpath)
ROOT = HERE.parent
sys.path.insert(0, str(ROOT))
from hazop_annotator import __version__

NAME, TITLE, PACKAGE = "hazop-annotator", "HAZOP Annotator", "hazop_annotator"
IDENTIFIER = "org.hazop-annotator"

# What our libraries can use but we do not, in case the environment has it.
UNUSED_MODULES = """
    IPython PySide6.QtNetwork PySide6.QtTest
    _pytest dask distributed fsspec hypothesis matplotlib mypy numba.np.ufunc.tbbpool
    pyarrow pygments pytest scipy.stats setuptools sklearn tkinter torch
""".split()
UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations/|plugins/(egldeviceintegrations|generic|networkinformation|tls)/)"
    r"|(q|Qt6)(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc|gtk3|pdf|virtualkeyboard|qml|quick)"
    r"|opengl32sw|cv2/data/.*\.xml",
    re.IGNORECASE,
)


def package_files():
    """Our package stays a folder of sources, since numba's cache is keyed by them.

    The bytecode comes along, because an installation may be read-only.
    """
    for path in sorted((ROOT / PACKAGE).rglob("*")):
        relative = path.relative_to(ROOT)
        if path.suffix == ".py":
            compiled = Path(cache_from_source(relative))
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(path, WORK / compiled, relative, True, invalidation_mode=unchecked)
            yield str(compiled), str(WORK / compiled), "DATA"
        elif path.is_file() and path.suffix != ".pyc":
            yield str(relative), str(path), "DATA"


def package_modules():
    """All of them, since registries import many by name."""
    for path in (ROOT / PACKAGE).rglob("*.py"):
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def library_metadata():
    """It holds their licences, and the versions that a report names."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in project["dependencies"]:
        yield from copy_metadata(re.match(r"[\w.-]+", requirement)[0])


def icon():
    """PyInstaller turns it into each system's own format."""
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(WORK / "icon.png")):
        sys.exit(f"The icon cannot be drawn: {reader.errorString()}")
    return str(WORK / "icon.png")


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def without_orphans(binaries):
    """On Linux the plugins that we leave out have brought system libraries, such as all of GTK."""
    if sys.platform != "linux":
        return binaries
    system = {
        name
        for name, _, kind in binaries
        if kind == "BINARY" and "/" not in name and not name.startswith("libpython")
    }
    needed = {
        Path(library).name
        for name, path, _ in binaries
        if name not in system
        for library, _ in get_imports(path)  # it follows each library's own needs too
    }
    return [entry for entry in binaries if entry[0] not in system - needed]


found = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *package_modules(),
        "onnxruntime",  # its hook brings the providers' libraries
        *(name for each in ("chardet", "isal", "loky") for name in collect_submodules(each)),
        *collect_submodules("rosbags.typesys.stores"),
        "huggingface_hub.file_download",  # the package imports its parts by name
        *collect_submodules("huggingface_hub.utils"),
    ],
    datas=[
        *((str(ROOT / folder), f"{PACKAGE}/{folder}") for folder in ("checklists", "resources")),
        *collect_data_files("chardet"),
        *library_metadata(),
    ],
    excludes=UNUSED_MODULES,
    module_collection_mode={PACKAGE: "py"},
)
archive, picture = PYZ(found.pure), icon()
consoles = {NAME: True} if sys.platform == "linux" else {f"{NAME}-window": False, NAME: True}
executables = [
    EXE(
        archive,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else picture,
    )
    for name, console in consoles.items()
]
# A folder, not one file, which would unpack itself on every start.
binaries = without_orphans(used(found.binaries))
folder = COLLECT(*executables, binaries, used(found.datas), list(package_files()), name=NAME)

if sys.platform == "darwin":
    study_type = f"{IDENTIFIER}.study"
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=picture,
        version=__version__,
        bundle_identifier=IDENTIFIER,
        info_plist={
            "CFBundleExecutable": f"{NAME}-window",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "HAZOP study",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [study_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": study_type,
                    "UTTypeDescription": "HAZOP study",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["hazop"]},
                }
            ],
        },
    )
elif sys.platform == "win32":
    shutil.copy(HERE / "windows" / "install.cmd", folder.name)
else:
    for path in (*(HERE / "linux").iterdir(), ROOT / "resources" / "icon.svg"):
        shutil.copy(path, folder.name)
