import os

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": os.environ.get("SHOP_DB", "shop.db"),
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA wal_autocheckpoint=0",
        },
    }
}
PACER_URL = os.environ.get("SHOP_PACER_URL", "http://127.0.0.1:8080")
PACER_KEY = os.environ.get("SHOP_PACER_KEY")
HOOK_TOKEN = "change-this-token"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "testserver"]
AUTH_USER_MODEL = "shop.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "shop"]
ROOT_URLCONF = "shop.views"
SECRET_KEY = "only an example"
