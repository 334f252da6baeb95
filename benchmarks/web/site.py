"""A web server on loopback, for packages, folders and pages made on the spot."""

from contextlib import contextmanager

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from benchmarks.web.packages import package
from physiclaw.hosting import hosted


@contextmanager
def site(pages=None, packages=(), folders=None):
    """Yields its address. `pages` maps names to HTML; each package and folder is under its name."""
    app = FastAPI()
    for name, folder in ({name: package(name) for name in packages} | (folders or {})).items():
        app.mount(f"/{name}", StaticFiles(directory=folder))
    app.get("/{name:path}")(
        lambda name: HTMLResponse(
            (pages or {}).get(name, ""), 200 if name in (pages or ()) else 404
        )
    )
    with hosted(app, "127.0.0.1", 0) as port:
        yield f"http://127.0.0.1:{port}"
