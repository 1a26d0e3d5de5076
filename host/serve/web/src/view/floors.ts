// The floors of the world and their baked light. What moves is lit as regen lights a prop, so that a
// disguise does not stand out.

import { Triangle, Vector2, Vector3 } from "three";
import type { Triple } from "../map";
import type { Scenery } from "./scenery";

/** The width of a cell of the index, in map units. */
const CELL = 128;
/** How far below a point a floor is looked for. */
const DEPTH = 512;
const UNKNOWN: Triple = [0.5, 0.5, 0.5];

interface Floor {
  corners: Triangle;
  /** Each corner's place in the atlas. */
  luxels: Vector2[];
}

export class Floors {
  private cells: Map<string, Floor[]> | undefined;

  constructor(private readonly scenery: Scenery) {}

  /** The height of the first floor below a point. */
  heightBelow(point: Vector3): number | undefined {
    return this.below(point)?.height;
  }

  /** The brightest of the floor under a point and so far to each side of it. */
  lightAround(point: Vector3, reach: number): Triple {
    const { lightmap } = this.scenery;
    if (!lightmap) {
      return [1, 1, 1];
    }
    const sides: [number, number][] = [
      [0, 0],
      [reach, 0],
      [0, reach],
      [-reach, 0],
      [0, -reach],
    ];
    const samples = sides.flatMap(([x, y]) => {
      const floor = this.below(new Vector3(x, y, 0).add(point));
      return floor ? [lightmap.sample(floor.luxel)] : [];
    });
    const luminance = ([red, green, blue]: Triple): number => 0.2 * red + 0.7 * green + 0.1 * blue;
    return samples.sort((a, b) => luminance(b) - luminance(a))[0] ?? UNKNOWN;
  }

  private below(point: Vector3): { height: number; luxel: Vector2 } | undefined {
    this.cells ??= this.index();
    let highest: { height: number; luxel: Vector2 } | undefined;
    const flat = (corner: Vector3): Vector3 => corner.clone().setZ(0);
    for (const { corners, luxels } of this.cells.get(keyOf(point.x, point.y)) ?? []) {
      const { a, b, c } = corners;
      const shares = Triangle.getBarycoord(flat(point), flat(a), flat(b), flat(c), new Vector3());
      if (!shares || Math.min(...shares) < 0) {
        continue;
      }
      const height = shares.dot(new Vector3(a.z, b.z, c.z));
      if (height <= point.z && height > (highest?.height ?? point.z - DEPTH)) {
        const luxel = new Vector2();
        luxels.forEach((corner, at) => {
          luxel.addScaledVector(corner, shares.getComponent(at));
        });
        highest = { height, luxel };
      }
    }
    return highest;
  }

  private index(): Map<string, Floor[]> {
    const cells = new Map<string, Floor[]>();
    for (const { geometry, matrix } of this.scenery.surfaces) {
      const { position, uv1 } = geometry.attributes;
      const indices = geometry.index?.array ?? [];
      for (let first = 0; position && first < indices.length; first += 3) {
        const own = [0, 1, 2].map((offset) => indices[first + offset] ?? 0);
        const corners = new Triangle(
          ...own.map((at) => new Vector3().fromBufferAttribute(position, at).applyMatrix4(matrix)),
        );
        if (corners.getNormal(new Vector3()).z > 0.01) {
          const luxels = own.map((at) => new Vector2(uv1?.getX(at), uv1?.getY(at)));
          add(cells, { corners, luxels });
        }
      }
    }
    return cells;
  }
}

function add(cells: Map<string, Floor[]>, floor: Floor): void {
  const { a, b, c } = floor.corners;
  const low = a.clone().min(b).min(c).divideScalar(CELL).floor().multiplyScalar(CELL);
  const high = a.clone().max(b).max(c);
  for (let x = low.x; x <= high.x; x += CELL) {
    for (let y = low.y; y <= high.y; y += CELL) {
      const floors = cells.get(keyOf(x, y)) ?? [];
      cells.set(keyOf(x, y), floors);
      floors.push(floor);
    }
  }
}

function keyOf(x: number, y: number): string {
  return `${Math.floor(x / CELL)} ${Math.floor(y / CELL)}`;
}
