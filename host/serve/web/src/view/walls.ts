// Lines against the map's solid brushes: for a camera that follows a player, and for names behind walls.

import { Box3, Ray, Vector3 } from "three";
import type { Hull, Manifest } from "../map";
import type { Replica } from "../net/replica";

interface Wall {
  bounds: Box3;
  planes: Hull["planes"];
}

export class Walls {
  /** For each brush model, in its own space. */
  private readonly models: Wall[][];

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
  ) {
    this.models = manifest.brush_models.map(({ hulls }) =>
      hulls
        .filter((hull) => hull.kind === "solid")
        .map(({ planes, points }) => ({
          bounds: new Box3().setFromArray(points.flat()),
          planes,
        })),
    );
  }

  /** How much of a line lies before the first wall of the world or of a drawn entity, from 0 to 1. */
  share(from: Vector3, to: Vector3): number {
    let least = shareAmong(this.models[0] ?? [], from, to);
    for (const { id, source, isVisible, solidity } of this.replica.entities.values()) {
      const model = this.manifest.entities[source ?? -1]?.brush_model;
      if (model && isVisible && solidity === "Solid") {
        const inward = this.replica.matrix(id).invert();
        const inside = (point: Vector3): Vector3 => point.clone().applyMatrix4(inward);
        least = Math.min(least, shareAmong(this.models[model] ?? [], inside(from), inside(to)));
      }
    }
    return least;
  }
}

function shareAmong(walls: Wall[], from: Vector3, to: Vector3): number {
  const reach = new Box3().setFromPoints([from, to]);
  const ray = new Ray(from, new Vector3().subVectors(to, from).normalize());
  let least = 1;
  for (const wall of walls) {
    if (wall.bounds.intersectsBox(reach) && ray.intersectsBox(wall.bounds)) {
      least = Math.min(least, entry(wall, from, to));
    }
  }
  return least;
}

/** Where along a line it enters a convex wall; 1 if it does not, or starts inside. */
function entry({ planes }: Wall, from: Vector3, to: Vector3): number {
  let [enters, leaves] = [-1, 1];
  for (const [x, y, z, distance] of planes) {
    const start = from.x * x + from.y * y + from.z * z - distance;
    const end = to.x * x + to.y * y + to.z * z - distance;
    if (start > 0 && end > 0) {
      return 1;
    }
    if (start > 0) {
      enters = Math.max(enters, start / (start - end));
    } else if (end > 0) {
      leaves = Math.min(leaves, start / (start - end));
    }
  }
  return enters >= 0 && enters < leaves ? enters : 1;
}
