"""Loads content.json into a Cartridge project, from Django's shell."""

import json
from pathlib import Path

from cartridge.shop.models import Category, Product
from django.contrib.auth.models import User
from django.contrib.sites.models import Site
from mezzanine.blog.models import BlogCategory, BlogPost
from mezzanine.pages.models import RichTextPage

Site.objects.update(domain="site.test")
content = json.loads(Path("content.json").read_text())
shop = Category.objects.create(title="Shop")
RichTextPage.objects.create(title="Blog", slug="blog")
for number, each in enumerate(content["products"]):
    product = Product.objects.create(title=each["title"], content=each["markup"], available=True)
    product.variations.create(default=True, unit_price=each["price"], sku=str(1000 + number))
    product.copy_default_variation()
    product.categories.add(Category.objects.get_or_create(title=each["section"], parent=shop)[0])
for each in content["posts"]:
    post = BlogPost.objects.create(
        title=each["title"],
        content=each["markup"],
        publish_date=f"{each['day']}T09:00Z",
        user=User.objects.get_or_create(username=each["author"])[0],
    )
    post.categories.add(BlogCategory.objects.get_or_create(title=each["section"])[0])
for title, text in content["pages"].items():
    RichTextPage.objects.create(title=title, content=text)
