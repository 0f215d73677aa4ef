"""A Django app with its default settings. Each argument after the file is one step."""

import sys
from datetime import UTC, date, datetime, timedelta

import django
from django.conf import settings

database = {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1]}
settings.configure(DATABASES={"default": database}, USE_TZ=True)
django.setup()

from django.db import connection, migrations, models  # noqa: E402
from django.db.migrations.state import ProjectState  # noqa: E402


class Cart(models.Model):
    id = models.BigAutoField(primary_key=True)
    state = models.CharField(max_length=10, default="open")
    updated_at = models.DateTimeField()
    ends_on = models.DateField(default=date(2027, 1, 12))

    class Meta:
        app_label = "shop"
        db_table = "carts"


def at(hour):
    return datetime(2027, 1, 10, hour, tzinfo=UTC) - timedelta(microseconds=1)


def migrate(*operations, state):
    migration = migrations.Migration("step", "shop")
    migration.operations = operations
    with connection.schema_editor() as editor:
        migration.apply(state, editor)


def create():
    with connection.schema_editor() as editor:
        editor.create_model(Cart)


def insert(id, hour):
    Cart.objects.create(id=id, updated_at=at(hour))


def edit(id, hour):
    cart = Cart.objects.get(id=id)
    cart.updated_at = at(hour)
    cart.save()


def delete(id):
    Cart.objects.get(id=id).delete()


def postpone(first, hours):
    later = models.F("updated_at") + timedelta(hours=hours)
    Cart.objects.filter(id__gte=first).update(updated_at=later)


def rebuild():
    state = ProjectState()
    state.add_model(migrations.state.ModelState.from_model(Cart))
    wider = models.CharField(max_length=20, default="open")
    migrate(migrations.AlterField("cart", "state", wider), state=state)


for step in sys.argv[2:]:
    name, *numbers = step.split()
    globals()[name](*map(int, numbers))
