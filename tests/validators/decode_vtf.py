"""Decodes textures with srctools. Arguments: pairs of a VTF file and a file for its RGBA bytes."""

import sys
from pathlib import Path

from srctools.vtf import VTF

for source, target in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    with open(source, "rb") as file:
        frame = VTF.read(file).get()
        pixels = (frame[x, y] for y in range(frame.height) for x in range(frame.width))
        Path(target).write_bytes(b"".join(bytes(pixel) for pixel in pixels))
