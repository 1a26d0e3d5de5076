// An actor on the stage for each entity that has something to show, and for each player.

import type { Manifest } from "../map";
import type { Effect } from "../net/kinds";
import type { Change, Id } from "../net/protocol";
import type { EntityState, Replica } from "../net/replica";
import { Actor, addAll } from "./actor";
import type { Floors } from "./floors";
import type { Guides } from "./guides";
import type { Scenery } from "./scenery";
import type { Stage } from "./stage";

export class Actors {
  readonly all = new Map<Id, Actor>();
  /** A designer's page has them. */
  guides: Guides | undefined;
  readonly animations = new Map<Id, Effect<"animation">>();
  private readonly toBuild = new Set<Id>();
  private readonly toRecolour = new Set<Id>();

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
    private readonly stage: Stage,
    private readonly scenery: Scenery,
    private readonly floors: Floors,
  ) {}

  /** After the replica has taken the change in. */
  take(change: Change): void {
    switch (change.type) {
      case "Spawned":
      case "Modelled":
      case "Dressed":
      case "Holding":
        this.toBuild.add(change.value[0]);
        break;
      case "Recoloured":
      case "Framed":
        this.toRecolour.add(change.value[0]);
        break;
      case "Killed":
        this.remove(change.value);
        break;
    }
  }

  /** The viewer's own body is hidden from its own eyes. */
  update(viewer: Id | undefined, seconds: number): void {
    for (const id of this.toBuild) {
      const state = this.replica.entities.get(id);
      if (state) {
        this.build(state);
      }
    }
    for (const id of this.toRecolour) {
      this.all.get(id)?.recolour();
    }
    this.toBuild.clear();
    this.toRecolour.clear();
    for (const actor of this.all.values()) {
      const { state } = actor;
      actor.update(state.isVisible && state.id !== viewer, seconds);
      this.guides?.switch(actor, state);
    }
    for (const [id, effect] of this.animations) {
      this.all.get(id)?.play(effect, seconds);
    }
  }

  private build(state: EntityState): void {
    const { manifest, replica, scenery, floors, stage } = this;
    const entity = manifest.entities[state.source ?? -1];
    const { scene, haze } = entity?.skybox ? stage.skybox : stage.world;
    let actor = this.all.get(state.id);
    if (!actor) {
      actor = new Actor(state, { manifest, replica, scenery, floors, haze });
      addAll(actor, entity && this.guides ? this.guides.of(entity) : []);
    }
    actor.build();
    const hasGuides = actor.children.length > 1;
    if (hasGuides || actor.drawn.children.length > 0) {
      this.all.set(state.id, actor);
      scene.add(actor);
    }
  }

  private remove(id: Id): void {
    const actor = this.all.get(id);
    actor?.removeFromParent();
    actor?.dispose();
    this.all.delete(id);
    this.animations.delete(id);
  }
}
