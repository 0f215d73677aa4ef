from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models


class User(AbstractBaseUser):
    """Pacer follows this table, so saving or deleting a user is all that the shop does."""

    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100, blank=True)
    phone = models.CharField(max_length=20, blank=True)
    tz = models.CharField(max_length=50, blank=True)

    USERNAME_FIELD = "email"


class Cart(models.Model):
    user = models.ForeignKey(User, on_delete=models.CASCADE)
    item = models.CharField(max_length=100)
    state = models.CharField(max_length=10, default="open")
    updated_at = models.DateTimeField()
