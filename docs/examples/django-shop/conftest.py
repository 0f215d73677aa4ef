import os
import shutil
import threading
from pathlib import Path
from wsgiref.simple_server import make_server

import django
import pytest
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import Client

SHOP = Path(__file__).parent
pytest_plugins = ["pacer_fixture"]

os.environ["DJANGO_SETTINGS_MODULE"] = "shop.settings"
django.setup()


@pytest.fixture(scope="session")
def pacer_database(tmp_path_factory):
    connection.settings_dict["NAME"] = tmp_path_factory.mktemp("shop") / "shop.db"
    call_command("migrate", verbosity=0)
    return connection.settings_dict["NAME"]


@pytest.fixture(scope="session")
def pacer_options(tmp_path_factory):
    """The shop's own settings and jobs, with its hook on a free port."""
    server = make_server("127.0.0.1", 0, get_wsgi_application())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    jobs = shutil.copytree(SHOP / "jobs", tmp_path_factory.mktemp("pacer") / "jobs")
    hook = jobs / "write-invoice.job"
    hook.write_text(hook.read_text().replace(":8000", f":{server.server_port}"))
    yield ["--config", SHOP / "pacer.conf", "--jobs", jobs]
    server.shutdown()


@pytest.fixture
def browser(pacer):
    settings.PACER_URL, settings.PACER_KEY = pacer.url, pacer.service_key
    return Client()
