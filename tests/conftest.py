import os
from pathlib import Path

import pytest
from hypothesis import settings

from pipeline.models import Models

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def models():
    """The real models, loaded once for the whole run."""
    return Models()


@pytest.fixture(scope="session")
def warm_models(models):
    """Downloaded and loaded before a test captures output, since a first download says so."""
    models.warm()
    return models


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and samples that may lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent: it holds public data that is not part of the project")
    return folder


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the developer's tokens or data, or reaches an outside source by default."""
    for name in [name for name in os.environ if name.startswith("CLAIMCOURT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CLAIMCOURT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
