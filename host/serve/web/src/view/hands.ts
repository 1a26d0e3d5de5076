// What a player sees of their own hands and weapon. It is drawn over the map, so no wall cuts it.

import * as THREE from "three";
import type { Manifest, Triple, Weapon } from "../map";
import type { Replica } from "../net/replica";
import { addAll, dressOf, paintsIn, recoilOf } from "./actor";
import { box, SKIN } from "./character";
import type { Floors } from "./floors";
import { Paint } from "./paint";
import type { Scenery } from "./scenery";
import type { Stage } from "./stage";

/** From the eyes: forward, left and up. */
const GRIP: Triple = [22, -9, -9];
const DIMMEST = 0.3;

export class Hands {
  private readonly root = new THREE.Group();
  private readonly held = new THREE.Group();
  /** The weapon and the colour that it was last built with. */
  private built = "";

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
    private readonly stage: Stage,
    private readonly scenery: Scenery,
    private readonly floors: Floors,
  ) {
    this.root.matrixAutoUpdate = false;
    this.root.add(this.held);
    stage.foreground.add(this.root);
  }

  /** Call it once the camera is in place. */
  update(isFirstPerson: boolean): void {
    const { replica, stage } = this;
    const state = replica.entities.get(replica.me ?? 0);
    const weapon = this.manifest.weapons?.find((row) => row.name === state?.weapon);
    this.root.visible = isFirstPerson && weapon !== undefined;
    if (!state || !weapon || !isFirstPerson) {
      return;
    }
    const [colour] = dressOf(state);
    if (this.built !== `${weapon.name} ${colour}`) {
      this.built = `${weapon.name} ${colour}`;
      this.build(weapon, colour);
    }
    this.root.matrix.copy(stage.eyes);
    this.root.matrixWorldNeedsUpdate = true;
    const recoil = recoilOf(replica, state);
    const lowered = replica.own.isReloading ? 0.6 : 0;
    if (weapon.kind === "melee") {
      this.held.position.set(9 * recoil, 5 * recoil, 2 * recoil);
    } else {
      this.held.position.set(-2.5 * recoil, 0, 0.6 * recoil);
    }
    this.held.rotation.y = lowered / 4;
    const light = this.floors.lightAround(stage.camera.position, 0);
    for (const paint of paintsIn(this.held)) {
      paint.setLight(light.map((part) => Math.max(part, DIMMEST)) as Triple);
    }
  }

  /** A weapon with no model is a pair of bare hands. */
  private build({ model }: Weapon, colour: Triple): void {
    const { haze } = this.stage.world;
    for (const paint of paintsIn(this.held)) {
      paint.dispose();
    }
    this.held.clear();
    const [forward, left, up] = GRIP;
    for (const side of model ? [left] : [left, -left]) {
      this.held.add(box([16, 3.5, 3.5], [forward - 14, side, up - 3], Paint.plain(colour, haze)));
      this.held.add(box([4, 3.2, 3.2], [forward - 4, side, up - 3], Paint.plain(SKIN, haze)));
    }
    const weapon = new THREE.Group();
    weapon.position.set(...GRIP);
    addAll(weapon, model ? this.scenery.meshesOfModel(model) : []);
    this.held.add(weapon);
  }
}
