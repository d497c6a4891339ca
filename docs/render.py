"""Draw a pyte screen as a picture, the way a terminal would. Needs Pillow and DejaVu Sans Mono."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 10, 20  # of a cell
DOTS = {
    0x01: (0, 0),
    0x02: (0, 1),
    0x04: (0, 2),
    0x40: (0, 3),
    0x08: (1, 0),
    0x10: (1, 1),
    0x20: (1, 2),
    0x80: (1, 3),
}
# Left, top, right and bottom, as shares of the cell.
BLOCKS = {"▀": (0, 0, 1, 0.5), "▐": (0.5, 0, 1, 1)}
BLOCKS |= {bar: (0, 0, (k + 1) / 8, 1) for k, bar in enumerate("▏▎▍▌▋▊▉█")}
BLOCKS |= {bar: (0, (7 - k) / 8, 1, 1) for k, bar in enumerate("▁▂▃▄▅▆▇")}
NAMED = {
    "brown": "#cdcd00",
    "white": "#d0d0d0",
    "brightblack": "#7f7f7f",
    "brightbrown": "yellow",
    "brightgreen": "lime",
}


@cache
def font(bold):
    return ImageFont.truetype("DejaVuSansMono-Bold.ttf" if bold else "DejaVuSansMono.ttf", 16.6)


def color(name, default):
    if name == "default":
        return default
    return (
        f"#{name}" if set(name) <= set("0123456789abcdef") else NAMED.get(name, name.removeprefix("bright"))
    )


@cache
def cell(text, front, back, bold):
    image = Image.new("RGB", (WIDTH, HEIGHT), back)
    draw = ImageDraw.Draw(image)
    if text in BLOCKS:
        left, top, right, bottom = BLOCKS[text]
        draw.rectangle((left * WIDTH, top * HEIGHT, right * WIDTH - 1, bottom * HEIGHT - 1), front)
    elif "\u2800" <= text <= "\u28ff":
        for bit, (x, y) in DOTS.items():
            if ord(text) & bit:
                draw.rectangle((1 + 5 * x, 1 + 5 * y, 3 + 5 * x, 3 + 5 * y), front)
    else:
        draw.text((0, 0), text, front, font(bold))
    return image


def render(screen):
    image = Image.new("RGB", (screen.columns * WIDTH, screen.lines * HEIGHT))
    for y in range(screen.lines):
        for x in range(screen.columns):
            char = screen.buffer[y][x]
            colors = color(char.fg, "#d0d0d0"), color(char.bg, "black")
            image.paste(
                cell(char.data, *colors[:: -1 if char.reverse else 1], char.bold), (x * WIDTH, y * HEIGHT)
            )
    return image
