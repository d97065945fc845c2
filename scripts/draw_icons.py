"""Makes the application's icons from the page's logo. It needs the extra `desktop`, on Linux, for Qt."""

import shutil
import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

ROOT = Path(__file__).parent.parent
LOGO, ICON = ROOT / "web/src/ui/logo.svg", ROOT / "src/splashdeck/desktop/icons/splashdeck"


def png(size, margin=0.0):
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(LOGO)).render(painter, QRectF(*[size * margin] * 2, *[size * (1 - 2 * margin)] * 2))
    image.save(buffer := QBuffer(), "PNG")
    return bytes(buffer.data().data())


def ico(sizes=(16, 24, 32, 48, 64, 256)):
    table, images = struct.pack("<3H", 0, 1, len(sizes)), b""
    for size in sizes:
        image = png(size)
        table += struct.pack(
            "<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), 6 + 16 * len(sizes) + len(images)
        )
        images += image
    return table + images


def icns():
    def chunk(kind, data):
        return kind + struct.pack(">I", len(data) + 8) + data

    # The Dock's icons leave a tenth free on each side.
    sizes = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
    return chunk(b"icns", b"".join(chunk(kind, png(size, 0.1)) for kind, size in sizes.items()))


shutil.copyfile(LOGO, ICON.with_suffix(".svg"))
for suffix, data in {".png": png(256), ".ico": ico(), ".icns": icns()}.items():
    ICON.with_suffix(suffix).write_bytes(data)
