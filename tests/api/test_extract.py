import pytest

import crawlpolicy
from tests.harness import prose

URL = "https://shop.example/product/7"
HTML = f"""<html lang="fr"><meta charset="windows-1252">
<meta name="robots" content="max-snippet:9,noai">
<title>Crème</title><main><h1>Crème</h1><p>{prose(1)}</p><b class="sku">K-7</b>
<img src="/k.jpg" width="800" height="600"><a href="../more">more</a></main>"""
PROVENANCE = {"requested_url", "seed", "parent_url", "hop", "status", "fetched_at"}


def test_it_gives_what_a_crawl_gives(serve, crawl):
    site = serve({"/product/7": HTML})
    options = {"include": ["markdown", "links"], "rules": {"sku": ".sku::text"}}
    [item] = crawl(seeds=site.url("/product/7"), max_hops=0, **options).items

    fields = crawlpolicy.extract(HTML, url=item["url"], **options)
    assert fields == {name: item[name] for name in item.keys() - PROVENANCE}
    assert (fields["sku"], fields["links"]) == ("K-7", [site.url("/more")])
    assert fields["usage"]["ai-train"] is False
    assert 0 < len(fields["snippet"]) <= 9


def test_bytes_are_decoded_as_the_page_says():
    assert crawlpolicy.extract(HTML.encode("cp1252"), URL) == crawlpolicy.extract(HTML, URL)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"url": "/product/7"}, "url: '/product/7' is not"),
        ({"url": URL, "extract": "markdown"}, "did you mean include=markdown"),
        ({"url": URL, "rules": {"sku": "[["}}, "rules"),
    ],
)
def test_a_wrong_argument_raises(arguments, cause):
    with pytest.raises(crawlpolicy.ArgumentError, match=cause):
        crawlpolicy.extract(HTML, **arguments)
