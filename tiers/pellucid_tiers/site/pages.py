"""JupyterLite, with the extension and the notebooks in it."""

import json
import sys
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

import htpy as h

from pellucid_tiers import kernelspec
from pellucid_tiers.site import tools

CONFIGURATION = "jupyter-lite.json"


def write_pages(stage: Path, contents: Path, site: Path) -> None:
    build = {
        "apps": ["lab"],
        "contents": [str(contents)],
        "ignore_contents": [],
        "output_dir": str(site),
        "federated_extensions": [str(each) for each in (files("pellucid_kernel") / "labextensions").iterdir()],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
    }
    stage.mkdir()
    (stage / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}), encoding="utf-8")
    tools.run("building JupyterLite", stage, sys.executable, "-m", "jupyterlite_core", "build")
    # GitHub Pages would otherwise leave out files whose names start with an underscore.
    (site / ".nojekyll").touch()


def configure(site: Path, assets: dict[str, object], start_page: Path) -> None:
    settings = json.loads((site / CONFIGURATION).read_bytes())
    settings["jupyter-config-data"] |= {
        "appName": "Pellucid",
        "defaultKernelName": kernelspec.NAME,
        "pellucidSite": assets,
        "exposeAppInBrowser": True,
        # The kernel has no use for it, and browsers refuse it without HTTPS.
        "disabledExtensions": ["@jupyterlite/application-extension:service-worker-manager"],
    }
    (site / CONFIGURATION).write_text(json.dumps(settings, indent=2), encoding="utf-8")
    (site / "index.html").write_text(_root_page(start_page), encoding="utf-8")


def _root_page(start_page: Path) -> str:
    address = f"lab/index.html?path={quote(start_page.as_posix())}"
    head = h.head[
        h.meta(charset="utf-8"),
        h.title["Pellucid"],
        h.meta(http_equiv="refresh", content=f"0; url={address}"),
        # JupyterLite reads this element in every page above its own.
        h.script(id="jupyter-config-data", type="application/json", data_jupyter_lite_root=".")["{}"],
    ]
    return str(h.html(lang="en")[head, h.body[h.a(href=address)["Open the course"]]])
