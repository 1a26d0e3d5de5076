// What is drawn for one entity or player: its own meshes, a model, a character, or the prop that it wears.

import * as THREE from "three";
import type { Colour } from "../generated/kinds";
import type { Character as Dress, WornProp } from "../generated/records";
import type { Manifest, Triple } from "../map";
import type { Effect } from "../net/kinds";
import type { EntityState, Replica } from "../net/replica";
import { Character } from "./character";
import type { Floors } from "./floors";
import type { Haze } from "./haze";
import { PackCharacter } from "./pack-character";
import { Paint } from "./paint";
import { Puppet } from "./puppet";
import type { Scenery } from "./scenery";

/** By the map's team number, for a player whom the game has given no appearance. */
const TEAM_COLOURS: Triple[] = [
  [232, 193, 90],
  [176, 182, 192],
  [226, 87, 76],
  [76, 143, 226],
];
/** What moves is lit again once it has gone this far. */
const RELIGHT_DISTANCE = 8;
/** A character is never darker than this, so that it can be seen. */
const DIMMEST = 0.3;
const RECOIL_SECONDS = 0.2;
const GEM = new THREE.OctahedronGeometry(8).translate(0, 0, 10);

/** What every actor is drawn from. */
export interface Wardrobe {
  manifest: Manifest;
  replica: Replica;
  scenery: Scenery;
  floors: Floors;
  haze: Haze;
}

export function dressOf({ appearance, body }: EntityState): Dress {
  if (typeof appearance === "object" && "Character" in appearance) {
    return appearance.Character;
  }
  return [TEAM_COLOURS[body?.team ?? 0] ?? [111, 207, 122], "Upright"];
}

/** From 1 as a player attacks, to 0. */
export function recoilOf(replica: Replica, state: EntityState): number {
  return THREE.MathUtils.clamp(
    1 - replica.clock.secondsSince(state.attackedAt) / RECOIL_SECONDS,
    0,
    1,
  );
}

export function paintsIn(root: THREE.Object3D): Paint[] {
  const paints = new Set<Paint>();
  root.traverse((object) => {
    if (object instanceof THREE.Mesh && object.material instanceof Paint) {
      paints.add(object.material);
    }
  });
  return [...paints];
}

export class Actor extends THREE.Group {
  readonly drawn = new THREE.Group();
  private paints: Paint[] = [];
  private character: Character | PackCharacter | undefined;
  private puppet: Puppet | undefined;
  /** It takes its light from the floor, and not from the manifest. */
  private isRelit = false;
  private litAt: THREE.Vector3 | undefined;
  private readonly lastPlace = new THREE.Vector3();

  constructor(
    readonly state: EntityState,
    private readonly wardrobe: Wardrobe,
  ) {
    super();
    this.matrixAutoUpdate = false;
    this.userData = { id: state.id };
    this.add(this.drawn);
  }

  /** Makes anew what is drawn for it. */
  build(): void {
    const { manifest, scenery, haze } = this.wardrobe;
    const { model, body, appearance, source, weapon } = this.state;
    const entity = manifest.entities[source ?? -1];
    const worn = this.worn();
    this.dispose();
    this.isRelit = true;
    if (worn) {
      this.drawn.add(this.wear(worn));
    } else if (body || (typeof appearance === "object" && "Character" in appearance)) {
      this.character =
        scenery.character && manifest.character
          ? new PackCharacter(scenery.character, manifest.character, haze)
          : new Character(haze);
      const held = manifest.weapons?.find((row) => row.name === weapon)?.model;
      addAll(this.character.hand, held ? scenery.meshesOfModel(held) : []);
      this.drawn.add(this.character);
    } else if (model) {
      addAll(this.drawn, scenery.meshesOfModel(model));
    } else if (entity) {
      this.isRelit = false;
      addAll(this.drawn, scenery.meshesOf(entity));
      if (entity.treatment === "pickup" && this.drawn.children.length === 0) {
        this.drawn.add(new THREE.Mesh(GEM, Paint.plain([120, 220, 255], haze)));
      }
    }
    this.paints = paintsIn(this.drawn);
    this.recolour();
  }

  recolour(): void {
    if (this.character) {
      return;
    }
    const { colour, mode, frame } = this.state;
    const [, , wornColour, skin] = this.worn() ?? [];
    const shown: Colour = wornColour ? [...wornColour, 255] : colour;
    for (const paint of this.paints) {
      paint.recolour(shown, mode);
      paint.showFrame(skin ?? frame);
    }
  }

  update(isShown: boolean, seconds: number): void {
    const { replica } = this.wardrobe;
    replica.matrix(this.state.id, this.matrix);
    this.matrixWorldNeedsUpdate = true;
    this.drawn.visible = isShown && this.state.appearance !== "Unseen";
    if (!this.isRelit || !this.drawn.visible) {
      return;
    }
    const place = new THREE.Vector3().setFromMatrixPosition(this.matrix);
    this.relight(place);
    this.animate(place, seconds);
    this.lastPlace.copy(place);
    // A prop that is held still keeps its yaw, while the body that it is drawn in turns with the view.
    const [, , , , yaw = null] = this.worn() ?? [];
    const [x = 1, y = 0] = this.matrix.elements;
    this.drawn.rotation.z = yaw === null ? 0 : THREE.MathUtils.degToRad(yaw) - Math.atan2(y, x);
  }

  play(effect: Effect<"animation">, seconds: number): void {
    const { manifest, replica, scenery } = this.wardrobe;
    const model = manifest.models[manifest.entities[this.state.source ?? -1]?.prop?.model ?? -1];
    if (model && !this.state.model && !this.character) {
      const rig = scenery.rigs.get(model.path);
      this.puppet ??= new Puppet(this.drawn, rig, model.bounds[1][2], scenery.toMap());
      this.puppet.pose(effect, Math.max(0, replica.clock.secondsSince(effect.since)), seconds);
    }
  }

  dispose(): void {
    this.puppet?.dispose();
    this.puppet = undefined;
    for (const paint of this.paints) {
      paint.dispose();
    }
    // What it holds shares its geometry with the scenery, as a pack's character does.
    this.character?.hand.clear();
    if (this.character instanceof Character) {
      this.character.traverse((part) => part instanceof THREE.Mesh && part.geometry.dispose());
    }
    this.drawn.clear();
    this.character = undefined;
    this.litAt = undefined;
  }

  private worn(): WornProp | undefined {
    const { appearance } = this.state;
    return typeof appearance === "object" && "Prop" in appearance ? appearance.Prop : undefined;
  }

  /** The middle of the model's underside is at the feet. */
  private wear([path, scale]: WornProp): THREE.Group {
    const { manifest, scenery } = this.wardrobe;
    const [low = [], high = []] = manifest.models.find((it) => it.path === path)?.bounds ?? [];
    const underside = new THREE.Vector3(...low).lerp(new THREE.Vector3(...high), 0.5);
    const group = new THREE.Group();
    addAll(group, scenery.meshesOfModel(path));
    group.scale.set(...scale);
    group.position.sub(underside.setZ(low[2] ?? 0).multiply(group.scale));
    return group;
  }

  private relight(place: THREE.Vector3): void {
    if (this.litAt && this.litAt.distanceTo(place) < RELIGHT_DISTANCE) {
      return;
    }
    this.litAt = place;
    const { width = 16, height = 16 } = this.state.body ?? {};
    const middle = place.clone().setZ(place.z + height / 2);
    const light = this.wardrobe.floors.lightAround(middle, width / 2 + 8);
    const least = this.character ? DIMMEST : 0;
    for (const paint of this.paints) {
      paint.setLight(light.map((part) => Math.max(part, least)) as Triple);
    }
  }

  private animate(place: THREE.Vector3, seconds: number): void {
    const { manifest, replica } = this.wardrobe;
    const { body } = this.state;
    const [colour, posture] = dressOf(this.state);
    const fullHeight = Math.max(manifest.movement.height, manifest.movement.eye_height + 8);
    const moved = Math.hypot(place.x - this.lastPlace.x, place.y - this.lastPlace.y);
    this.character?.pose({
      colour,
      posture,
      fullHeight,
      height: body ? Math.max(body.height, body.eyeHeight + 8) : fullHeight,
      pitch: body?.pitch ?? 0,
      moved,
      rose: place.z - this.lastPlace.z,
      seconds,
      recoil: recoilOf(replica, this.state),
    });
  }
}

export function addAll(group: THREE.Object3D, parts: THREE.Object3D[]): void {
  for (const part of parts) {
    group.add(part);
  }
}
