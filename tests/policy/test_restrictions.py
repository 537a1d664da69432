import pytest

from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.restrictions import judge_item, restrict

PHOTO = "https://x.test/photo/7"
PAGE = {"snippet": "one two three", "html": "<p>", "images": [PHOTO], "preview_image": PHOTO}


def restricted(header, **fields):
    restrict(fields, Directives.parse([], [header], "bot"))
    return fields


@pytest.mark.parametrize(
    ("header", "removed", "changed"),
    [
        ("", [], {}),
        ("noarchive", ["html"], {}),
        ("nosnippet, max-snippet:5", ["snippet"], {}),
        ("max-snippet:0", ["snippet"], {}),
        ("max-snippet:2", [], {"snippet": "on"}),
        ("max-snippet:7", [], {"snippet": "one two"}),
        ("max-snippet:12", [], {"snippet": "one two"}),
        ("max-snippet:13, max-image-preview:large", [], {}),
        ("max-image-preview:none", ["preview_image"], {}),
        ("max-image-preview:standard", [], {"preview_image": "small"}),
        ("noimageindex, max-image-preview:standard", ["images", "preview_image"], {}),
    ],
)
def test_effects(header, removed, changed):
    expected = {name: value for name, value in PAGE.items() if name not in removed} | changed
    assert restricted(header, **PAGE, thumbnail="small") == expected


def test_typed_items_carry_their_directives():
    assert restricted("", type="page") == {"type": "page", "translatable": True, "directives": {}}
    assert restricted("notranslate", type="page") == {
        "type": "page",
        "translatable": False,
        "directives": {"notranslate": True},
    }


@pytest.mark.parametrize(
    ("limit", "duration", "expected"),
    [(10, 90, 10), (100, 90, 90), (0, 90, 0), (-1, 90, 90), (10, None, 10), (-1, None, None)],
)
def test_video_preview(limit, duration, expected):
    fields = restricted(f"max-video-preview:{limit}", type="video", duration=duration)
    assert fields.get("preview_seconds") == expected


def test_custom_values_of_any_shape_are_restricted():
    fields = restricted(
        "max-snippet:3, noimageindex, max-video-preview:5",
        snippet=["a long one"],
        markdown=["![](a)"],
        items=["text", {"title": "t", "image": PHOTO}],
        image_url=PHOTO,
        preview_seconds=60,
    )
    assert fields == {"items": ["text", {"title": "t"}], "preview_seconds": 5}


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("a ![b](/c) d", "a  d"),
        ('![a [b] \\]](/c_(1) "t (2")![](</d e>)', ""),
        ("[![a](/small)](/large.JPG?v=1)", ""),
        (f"[see it]({PHOTO}) or <{PHOTO}> or [a page](/p)", "see it or  or [a page](/p)"),
        ("""a<IMG alt="x > y" src='/c'>b""", "ab"),
        ("![a][One] ![two] [c][3]\n\n[one]: /a\n[two]: /b\n[3]: /c\n", "  [c][3]\n\n[3]: /c\n"),
        ("Wow![sic] `f[](x)` https://x.test/p", "Wow![sic] `f[](x)` https://x.test/p"),
    ],
)
def test_noimageindex_leaves_no_image_in_markdown(markdown, expected):
    assert restricted("noimageindex", markdown=markdown, images=[PHOTO]) == {"markdown": expected}


def test_noimageindex_forbids_only_image_items():
    forbidding = Directives(noimageindex=True)
    assert judge_item({"type": "image"}, forbidding).outcome is Outcome.META_BLOCKED
    assert judge_item({"type": "article"}, forbidding).ok
    assert judge_item({"type": "image"}, Directives()).ok
