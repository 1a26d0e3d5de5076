// An object on the stage for each entity that has something to show, and for each player.

import * as THREE from "three";
import type { Manifest } from "../map";
import type { Change, Id } from "../net/protocol";
import type { Replica, Thing } from "../net/replica";
import type { Guides } from "./guides";
import type { Painted, Scenery } from "./scenery";
import type { Stage } from "./stage";

const TEAM_COLOURS = [0xe8c15a, 0xb0b6c0, 0xe2574c, 0x4c8fe2];
const TORSO = new THREE.CapsuleGeometry(0.5, 1, 4, 12).rotateX(Math.PI / 2).translate(0, 0, 1);
const VISOR = new THREE.BoxGeometry(0.4, 0.6, 0.22).translate(0.32, 0, 1.62);
const DARK = new THREE.MeshBasicMaterial({ color: 0x14171c });
const GEM = new THREE.Mesh(
  new THREE.OctahedronGeometry(8).translate(0, 0, 10),
  new THREE.MeshNormalMaterial({ flatShading: true }),
);

class Actor extends THREE.Group {
  readonly drawn = new THREE.Group();
  meshes: Painted[] = [];
  suit: THREE.MeshLambertMaterial | undefined;

  constructor(readonly thing: Thing) {
    super();
    this.matrixAutoUpdate = false;
    this.userData = { id: thing.id };
    this.add(this.drawn);
  }
}

export class Actors {
  readonly all = new Map<Id, Actor>();
  private readonly stale = new Set<Id>();

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
    private readonly stage: Stage,
    private readonly scenery: Scenery,
    private readonly guides: Guides,
  ) {
    const lamp = new THREE.HemisphereLight(0xffffff, 0x303040, 3);
    lamp.position.set(0.5, 0.3, 0.8);
    stage.world.scene.add(lamp);
  }

  /** After the replica has taken the change in. */
  take(change: Change): void {
    const thing = change.Spawned && this.replica.things.get(change.Spawned[0]);
    if (thing) {
      this.spawn(thing);
    } else if (change.Killed) {
      this.remove(change.Killed);
    } else if (change.Recoloured) {
      this.stale.add(change.Recoloured[0]);
    }
  }

  /** The viewer's own body is hidden from its own eyes. */
  update(viewer: Id | undefined): void {
    for (const actor of this.all.values()) {
      const { thing, drawn } = actor;
      this.replica.matrix(thing.id, actor.matrix);
      actor.matrixWorldNeedsUpdate = true;
      drawn.visible = thing.isVisible && thing.id !== viewer;
      this.guides.switch(actor, thing);
      if (this.stale.has(thing.id)) {
        for (const mesh of actor.meshes) {
          mesh.material.recolour(thing.colour, thing.mode);
        }
      }
      if (thing.body) {
        const [, , width, height, , , team] = thing.body;
        drawn.scale.set(width, width, height / 2);
        actor.suit?.color.set(TEAM_COLOURS[team] ?? 0x6fcf7a);
      }
    }
    this.stale.clear();
  }

  private spawn(thing: Thing): void {
    const entity = this.manifest.entities[thing.source ?? -1];
    const actor = new Actor(thing);
    if (entity) {
      actor.meshes = this.scenery.meshesOf(entity);
      const isMarker = entity.treatment === "pickup" && actor.meshes.length === 0;
      for (const mesh of isMarker ? [GEM.clone()] : actor.meshes) {
        actor.drawn.add(mesh);
      }
      for (const guide of this.guides.of(entity)) {
        actor.add(guide);
      }
    } else {
      actor.suit = new THREE.MeshLambertMaterial();
      actor.drawn.add(new THREE.Mesh(TORSO, actor.suit), new THREE.Mesh(VISOR, DARK));
    }
    if (actor.children.length + actor.drawn.children.length > 1) {
      this.all.set(thing.id, actor);
      (entity?.skybox ? this.stage.skybox : this.stage.world).scene.add(actor);
    }
  }

  private remove(id: Id): void {
    const actor = this.all.get(id);
    actor?.removeFromParent();
    actor?.suit?.dispose();
    for (const mesh of actor?.meshes ?? []) {
      mesh.material.dispose();
    }
    this.all.delete(id);
  }
}
