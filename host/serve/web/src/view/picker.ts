// What lies under a point of the screen, and the box around what has been picked.

import * as THREE from "three";
import type { Id } from "../net/protocol";
import type { Replica } from "../net/replica";
import type { Actors } from "./actors";
import type { Scenery } from "./scenery";
import type { Stage } from "./stage";

export interface Picked {
  id: Id | undefined;
  texture?: string | undefined;
  model?: string | undefined;
}

export class Picker {
  private readonly box = new THREE.Box3();
  private readonly outline = new THREE.Box3Helper(this.box, 0xffffff);

  constructor(
    private readonly stage: Stage,
    private readonly scenery: Scenery,
    private readonly actors: Actors,
    private readonly replica: Replica,
  ) {
    Object.assign(this.outline.material, { depthTest: false, transparent: true });
    stage.world.scene.add(this.outline);
  }

  /** `point` runs from -1 to 1. Guides count only while they are shown. */
  pick(point: THREE.Vector2): Picked | undefined {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(point, this.stage.camera);
    caster.layers.mask = this.stage.camera.layers.mask;
    const owners = new Map<THREE.Object3D, Id | undefined>();
    for (const [id, actor] of this.actors.all) {
      if (actor.parent === this.stage.world.scene) {
        actor.traverseVisible((object) => object instanceof THREE.Mesh && owners.set(object, id));
      }
    }
    const [hit] = caster.intersectObjects([...owners.keys(), ...this.scenery.fixed], false);
    return hit && { ...hit.object.userData, id: owners.get(hit.object) };
  }

  /** In the world. An entity with nothing to show gets a small box. */
  boundsOf(id: Id): THREE.Box3 {
    const actor = this.actors.all.get(id);
    return actor
      ? new THREE.Box3().setFromObject(actor)
      : new THREE.Box3().expandByPoint(this.replica.origin(id)).expandByScalar(8);
  }

  mark(id: Id | undefined): void {
    this.outline.visible = id !== undefined && this.replica.entities.has(id);
    if (id !== undefined) {
      this.box.copy(this.boundsOf(id)).expandByScalar(0.5);
    }
  }
}
