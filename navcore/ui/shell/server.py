"""Running the dashboard in this process, which already holds the data that it starts on."""

import threading
from importlib import import_module

from streamlit.web import cli

from navcore.core.resources import APP_FOLDER


def serve(port: int | None) -> None:
    """Streamlit reads the safe defaults from .streamlit/config.toml beside app.py."""
    threading.Thread(target=_import_libraries, name="navcore-imports", daemon=True).start()
    options = [f"--server.port={port}"] if port else []
    cli.main(["run", str(APP_FOLDER / "app.py"), *options], prog_name="streamlit")


def _import_libraries() -> None:
    """Those of the first page, while the browser is still opening."""
    for name in ("pandas", "pyarrow", "plotly.graph_objects"):
        import_module(name)
