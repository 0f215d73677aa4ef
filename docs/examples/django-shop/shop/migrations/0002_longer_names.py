from django.db import migrations, models


class Migration(migrations.Migration):
    """Django rebuilds each table, which drops Pacer's triggers. Pacer puts them back."""

    dependencies = [("shop", "0001_initial")]
    operations = [
        migrations.AlterField("user", "name", models.CharField(max_length=100, blank=True)),
        migrations.AlterField("cart", "item", models.CharField(max_length=100)),
    ]
