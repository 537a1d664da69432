"""A django-oscar project in one file. `fill` loads content.json; other commands are Django's."""

import json
import sys
from pathlib import Path

import django
import oscar
from django.apps import apps
from django.conf import settings
from django.core.management import execute_from_command_line
from django.urls import include, path
from oscar import defaults

PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "oscar.apps.search.context_processors.search_form",
    "oscar.core.context_processors.metadata",
]
settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.isupper()},
    ALLOWED_HOSTS=["*"],
    SECRET_KEY="a benchmark",
    SITE_ID=1,
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    ROOT_URLCONF="__main__",
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}},
    HAYSTACK_CONNECTIONS={
        "default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": "index"}
    },
    MIDDLEWARE=[
        "django.middleware.common.CommonMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
)
django.setup()
urlpatterns = [path("", include(apps.get_app_config("oscar").urls[0]))]


def fill():
    from oscar.apps.catalogue.categories import create_from_breadcrumbs
    from oscar.apps.catalogue.models import Product, ProductClass
    from oscar.apps.partner.models import Partner

    goods, partner = ProductClass.objects.create(name="Goods"), Partner.objects.create(name="Us")
    for number, each in enumerate(json.loads(Path("content.json").read_text())["products"]):
        product = Product.objects.create(
            product_class=goods, title=each["title"], description=each["markup"], upc=1000 + number
        )
        product.categories.add(create_from_breadcrumbs(f"{each['section']} > {each['author']}"))
        product.stockrecords.create(
            partner=partner, partner_sku=number, price=each["price"], num_in_stock=number % 7
        )
    execute_from_command_line(["", "rebuild_index", "--noinput"])


if sys.argv[1] == "fill":
    fill()
else:
    execute_from_command_line()
