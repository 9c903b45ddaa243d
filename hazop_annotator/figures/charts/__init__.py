"""One module for each figure. `catalogue` lists them."""

import PySide6  # noqa: F401 - pyqtgraph takes the Qt binding that is already loaded
