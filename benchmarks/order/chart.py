"""Wanted pages against fetches, as SVG."""

from html import escape

WIDTH, HEIGHT = 300, 250
LEFT, RIGHT, TOP, BOTTOM = 62, 284, 40, 200
COLOURS = {"learned": "#0b6bcb", "breadth": "#b3541e"}
POINTS = 150


def chart(panels):
    """`panels` gives, by task and order, the number of the fetch that brought each wanted page."""
    drawn = "\n".join(
        f'<g transform="translate({WIDTH * n})">{panel(name, curves)}</g>'
        for n, (name, curves) in enumerate(panels.items())
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH * len(panels)} {HEIGHT}" '
        'font-family="sans-serif" font-size="11" fill="#333">\n'
        "<title>Wanted pages against fetches, in learned and in breadth-first order</title>\n"
        f'<rect width="100%" height="100%" fill="#fff"/>\n{drawn}\n</svg>\n'
    )


def panel(name, curves):
    most = max(fetches[-1] for fetches in curves.values())
    wanted = len(curves["breadth"])
    middle = (LEFT + RIGHT) / 2
    parts = [
        text(middle, 16, name, 'text-anchor="middle" font-size="13" font-weight="bold"'),
        f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#999"/>',
        text(LEFT - 5, BOTTOM + 12, "0", 'text-anchor="end"'),
        text(LEFT - 5, TOP + 4, f"{wanted:,}", 'text-anchor="end"'),
        text(RIGHT, BOTTOM + 14, f"{most:,}", 'text-anchor="end"'),
        text(middle, BOTTOM + 30, "pages fetched", 'text-anchor="middle"'),
        text(
            -(TOP + BOTTOM) / 2,
            LEFT - 14,
            "wanted pages",
            'transform="rotate(-90)" text-anchor="middle"',
        ),
    ]
    for order, fetches in curves.items():
        kept = [*range(0, wanted, max(1, wanted // POINTS)), wanted - 1]
        points = [(0, 0), *((fetches[n], n + 1) for n in kept)]
        placed = [
            (LEFT + (RIGHT - LEFT) * x / most, BOTTOM - (BOTTOM - TOP) * y / wanted)
            for x, y in points
        ]
        line = " ".join(f"{x:.1f},{y:.1f}" for x, y in placed)
        colour = COLOURS[order]
        parts += [
            f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>',
            text(placed[-1][0], TOP - 6, order, f'text-anchor="end" fill="{colour}"'),
        ]
    return "".join(parts)


def text(x, y, words, attributes):
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'
