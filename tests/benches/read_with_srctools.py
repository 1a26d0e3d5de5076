"""Reads maps with srctools, and prints the seconds and the path of each one that it can read."""

import sys
import time

from srctools.bsp import BSP

PARTS: tuple[str, ...] = ("brushes", "faces", "props", "overlays", "cubemaps", "bmodels")

for path in sys.argv[1:]:
    began = time.perf_counter()
    try:
        bsp = BSP(path)
        len(bsp.ents.entities)
        for part in PARTS:
            len(getattr(bsp, part))
        bsp.pakfile.namelist()
    except Exception as error:  # noqa: BLE001 (it has no one error for a map that it cannot read)
        print(f"{path}: {error!r}", file=sys.stderr)
    else:
        print(f"{time.perf_counter() - began}\t{path}")
