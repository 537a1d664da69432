"""Pages that exist to play one video."""

import re
from typing import Any

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.fields.authors import authors
from crawlpolicy.extraction.fields.labels import Labels, named_text
from crawlpolicy.extraction.fields.publication import date_published
from crawlpolicy.extraction.page import vocabulary
from crawlpolicy.extraction.values.dates import seconds

_PLAYER = re.compile(r"/embed/|//player\.|/player\b|/videos?/|videoembed", re.IGNORECASE)
_PLAYED = "video:is([controls], :not([loop]))"
_DURATION = re.compile(r"duration|length|running time|dauer|länge|durée|duración|durata")
_MEDIA_FILE = re.compile(r"\.(?:mp4|m4v|webm|ogv|mov|m3u8|mpd)(?:$|[?#])", re.IGNORECASE)


def read(page: ScoredPage) -> dict[str, Any]:
    video = page.schema.first(vocabulary.VIDEO)
    file, player = shown_video(page)
    offered = page.meta("og:video:secure_url", "og:video:url", "og:video")
    is_file = _MEDIA_FILE.search(offered or "") or "video/" in (page.meta("og:video:type") or "")
    durations = (
        video.text("duration"),
        page.meta("video:duration", "og:video:duration", "og:duration"),
        named_text(page, '[class*="duration"]', 30),
        page.view(Labels).get(_DURATION),
    )
    return {
        "video_url": page.absolute(video.text("contentUrl") or (offered if is_file else file)),
        "embed_url": page.absolute(
            video.text("embedUrl")
            or page.meta("twitter:player")
            or (offered if offered and not is_file else player)
        ),
        "duration": next(filter(None, map(seconds, durations)), None),
        "authors": authors(page, video),
        "date_published": date_published(page, video),
    }


def shown_video(page: ScoredPage) -> tuple[str | None, str | None]:
    """The first video file and the first embedded player. A looping backdrop is neither."""
    files = (
        each.attr("src") or each.attr("data-src")
        for each in page.tree.select(f"{_PLAYED}, {_PLAYED} source")
    )
    # Until it is scrolled to or consented to, a frame may keep its address in another attribute.
    frames = (
        each.attr(name)
        for each in page.tree.iter_elements("iframe")
        for name in each.attrs
        if "src" in name and name != "srcdoc"
    )
    player = next(
        (url for url in frames if url and _PLAYER.search(url) and "/maps" not in url), None
    )
    return next(filter(None, files), None), player
