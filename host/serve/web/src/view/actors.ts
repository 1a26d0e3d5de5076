// An object on the stage for each entity that has something to show, and for each player.

import * as THREE from "three";
import type { Manifest } from "../map";
import type { Change, Id } from "../net/protocol";
import type { EntityState, Replica } from "../net/replica";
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

  constructor(readonly state: EntityState) {
    super();
    this.matrixAutoUpdate = false;
    this.userData = { id: state.id };
    this.add(this.drawn);
  }
}

export class Actors {
  readonly all = new Map<Id, Actor>();
  private readonly recoloured = new Set<Id>();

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
    if (change.type === "Spawned") {
      const state = this.replica.entities.get(change.value[0]);
      if (state) {
        this.spawn(state);
      }
    } else if (change.type === "Killed") {
      this.remove(change.value);
    } else if (change.type === "Recoloured") {
      this.recoloured.add(change.value[0]);
    }
  }

  /** The viewer's own body is hidden from its own eyes. */
  update(viewer: Id | undefined): void {
    for (const actor of this.all.values()) {
      const { state, drawn } = actor;
      this.replica.matrix(state.id, actor.matrix);
      actor.matrixWorldNeedsUpdate = true;
      drawn.visible = state.isVisible && state.id !== viewer;
      this.guides.switch(actor, state);
      if (this.recoloured.has(state.id)) {
        for (const mesh of actor.meshes) {
          mesh.material.recolour(state.colour, state.mode);
        }
      }
      if (state.body) {
        const { width, height, team } = state.body;
        drawn.scale.set(width, width, height / 2);
        actor.suit?.color.set(TEAM_COLOURS[team] ?? 0x6fcf7a);
      }
    }
    this.recoloured.clear();
  }

  private spawn(state: EntityState): void {
    const entity = this.manifest.entities[state.source ?? -1];
    const actor = new Actor(state);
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
    const hasGuides = actor.children.length > 1;
    if (hasGuides || actor.drawn.children.length > 0) {
      this.all.set(state.id, actor);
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
