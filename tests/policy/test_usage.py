import pytest

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.usage import TdmRep, judge_usage, usage_of

SILENCE = {
    "robots": {},
    "content_usage": [],
    "content_signal": [],
    "tdm_header": None,
    "meta": [],
    "tdmrep": None,
    "noai": False,
}
RESERVED, FREE = {"ai-train": False}, {"ai-train": True}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({}, {}),
        ({"noai": True}, RESERVED),
        ({"content_usage": ["train-ai=n, search=y;v=1"]}, {"ai-train": False, "search": True}),
        ({"content_signal": ["AI-Input = No"]}, {"ai-input": False}),
        ({"content_usage": ["train-ai=maybe, re-search=n, other=n"]}, {}),
        ({"content_usage": ["train-ai=n", "train-ai=y"]}, RESERVED),
        ({"robots": RESERVED, "content_signal": ["ai-train=yes"]}, RESERVED),
        ({"content_signal": ["search=yes,use=reference"]}, {"search": True, "use": "reference"}),
        ({"robots": {"use": "immediate"}, "content_signal": ["use=full"]}, {"use": "immediate"}),
        ({"content_signal": ["use=full, use=reference, use=no"]}, {"use": "reference"}),
        ({"content_signal": ["ai-train=yes; search=no"]}, FREE | {"search": False}),
        ({"content_usage": ["train-ai=y;search=n"]}, FREE),
        ({"content_usage": ['train-ai=y;why="a, search=n", ai-use=n']}, FREE | {"ai-input": False}),
        ({"tdmrep": True}, RESERVED),
        ({"tdmrep": True, "tdm_header": "0"}, FREE),
        ({"tdmrep": True, "tdm_header": "perhaps"}, RESERVED),
        ({"tdm_header": "0", "meta": [("tdm-reservation", " 1")]}, RESERVED),
        ({"tdm_header": "1", "meta": [("tdm-reservation", "0")]}, FREE),
        ({"tdm_header": "0", "noai": True}, RESERVED),
    ],
)
def test_usage_of(said, expected):
    assert usage_of(**SILENCE | said) == expected


@pytest.mark.parametrize(
    ("purpose", "outcome"),
    [
        ("ai-train", Outcome.USAGE_RESERVED),
        ("search", Outcome.OK),
        ("ai-input", Outcome.OK),
        (None, Outcome.OK),
    ],
)
def test_only_the_given_purpose_is_judged(purpose, outcome):
    assert judge_usage({"ai-train": False, "search": True}, purpose).outcome is outcome


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/news/free/a", False), ("/news/a", True), ("/a/b.pdf", True), ("/a/b.pdfs", None)],
)
def test_the_first_matching_location_decides(path, expected):
    body = b"""\xef\xbb\xbf[7, {"location": "/"}, {"location": "/", "tdm-reservation": 2},
        {"location": "/news/free/", "tdm-reservation": 0},
        {"location": "/news/", "tdm-reservation": 1},
        {"location": "/news/a", "tdm-reservation": 0},
        {"location": "/*.pdf$", "tdm-reservation": "1"}]"""
    assert TdmRep.parse(body).reserved(f"https://x.test{path}") is expected


@pytest.mark.parametrize("body", [b"", b"<html>", b"null", b"\xff\x00\xfe", b"[" * 5000], ids=len)
def test_a_broken_file_reserves_nothing(body):
    assert TdmRep.parse(body).reserved("https://x.test/") is None


def test_robots_txt_gives_the_use_of_its_longest_path_and_ignores_parameters():
    lines = [
        "User-agent: *",
        "Content-Signal: search=yes,use=reference",
        "Content-Signal: /open/ use=full",
        "Content-Usage: train-ai=y;search=n",
    ]
    robots = Robots.parse("\n".join(lines).encode(), token="crawlpolicy")
    assert robots.usage("https://a.test/") == FREE | {"search": True, "use": "reference"}
    assert robots.usage("https://a.test/open/1")["use"] == "full"
