from django.db import migrations, models


def key():
    return models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    initial = True
    operations = [
        migrations.CreateModel(
            "User",
            [
                ("id", key()),
                ("password", models.CharField("password", max_length=128)),
                ("last_login", models.DateTimeField("last login", blank=True, null=True)),
                ("email", models.EmailField(unique=True)),
                ("name", models.CharField(max_length=30, blank=True)),
                ("phone", models.CharField(max_length=20, blank=True)),
                ("tz", models.CharField(max_length=50, blank=True)),
            ],
        ),
        migrations.CreateModel(
            "Cart",
            [
                ("id", key()),
                ("user", models.ForeignKey("shop.User", on_delete=models.CASCADE)),
                ("item", models.CharField(max_length=30)),
                ("state", models.CharField(max_length=10, default="open")),
                ("updated_at", models.DateTimeField()),
            ],
        ),
    ]
