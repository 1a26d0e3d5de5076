// Rain, snow and ash around the viewer. The figures are those of `weather.rs` in the manifest's crate.

import * as THREE from "three";
import type { Precipitation, Triple } from "../map";
import { dice } from "./looks";

/** Drops fall in a cube of this side around the viewer, and the densest weather has so many. */
const REACH = 700;
const MOST_DROPS = 1600;
const LOOKS = {
  rain: { speed: 600, width: 0.35, length: 16, grey: 0.5, alpha: 0.45 },
  snow: { speed: 60, width: 1.2, length: 1.2, grey: 0.9, alpha: 0.9 },
  ash: { speed: 35, width: 1, length: 1, grey: 0.15, alpha: 0.9 },
};
const STARTS = Array.from({ length: MOST_DROPS }, (_, number) =>
  new THREE.Vector3(...[0, 1, 2].map((axis) => dice(3 * number + axis))).multiplyScalar(REACH),
);

export class Weather extends THREE.InstancedMesh {
  private readonly bounds: THREE.Box3;
  private readonly boxes: THREE.Box3[];

  constructor(private readonly weather: Precipitation) {
    const { width, length, grey, alpha } = LOOKS[weather.kind];
    const color = new THREE.Color().setScalar(grey);
    super(
      new THREE.BoxGeometry(width, width, length),
      new THREE.MeshBasicMaterial({ color, opacity: alpha, transparent: true, depthWrite: false }),
      MOST_DROPS,
    );
    this.bounds = boxOf(weather.bounds);
    this.boxes = (weather.boxes ?? [weather.bounds]).map(boxOf);
    this.frustumCulled = false;
  }

  update(eyes: THREE.Vector3, seconds: number): void {
    this.count = 0;
    this.visible = this.bounds.distanceToPoint(eyes) < REACH;
    if (!this.visible) {
      return;
    }
    const { kind, density } = this.weather;
    const wrap = (at: number, middle: number): number =>
      middle + THREE.MathUtils.euclideanModulo(at - middle, REACH) - REACH / 2;
    const [drop, matrix] = [new THREE.Vector3(), new THREE.Matrix4()];
    const count = MOST_DROPS * Math.sqrt(THREE.MathUtils.clamp(density, 0.1, 1));
    for (const { x, y, z } of STARTS.slice(0, count)) {
      drop.set(wrap(x, eyes.x), wrap(y, eyes.y), wrap(z - seconds * LOOKS[kind].speed, eyes.z));
      if (this.boxes.some((box) => box.containsPoint(drop))) {
        this.setMatrixAt(this.count++, matrix.setPosition(drop));
      }
    }
    this.instanceMatrix.needsUpdate = true;
  }
}

function boxOf([low, high]: [Triple, Triple]): THREE.Box3 {
  return new THREE.Box3(new THREE.Vector3(...low), new THREE.Vector3(...high));
}
