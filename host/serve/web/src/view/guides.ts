// What a designer can switch on: triggers, clips, roles, and entities that nothing runs.

import * as THREE from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Entity, Hull, MapData, Triple } from "../map";
import type { EntityState } from "../net/replica";
import { showsDefaults } from "./paint";
import type { Stage } from "./stage";

/** Each is a layer of the camera. */
export const GUIDES = { triggers: 1, clips: 2, roles: 3, defaults: 4 };
export type Guide = keyof typeof GUIDES;

export const COLOURS = {
  trigger: 0xffa030,
  off: 0x8890a0,
  clip: 0xff4050,
  npc_clip: 0xa060ff,
  ladder: 0xf0e040,
  role: 0x40e080,
  lack: 0xff40c0,
};
export type Ink = keyof typeof COLOURS;

export class Guides {
  /** Those of the world itself. */
  readonly fixed = new THREE.Group();
  private readonly inks = new Map<Ink, [THREE.Material, THREE.Material]>();
  private readonly made = new Map<number, THREE.Mesh[]>();
  private readonly lacking: Set<string>;

  constructor(
    private readonly map: MapData,
    private readonly stage: Stage,
  ) {
    this.lacking = new Set(map.coverage.missing.classes);
    const { brush_models, roles } = map.manifest;
    const places = roles.map(({ origin, bounds }) =>
      this.shape([bounds ? box(...bounds) : marker(origin)], "role", "roles"),
    );
    for (const guide of [...this.ofHulls(brush_models[0]?.hulls ?? []), ...places]) {
      this.fixed.add(guide);
    }
    stage.world.scene.add(this.fixed);
  }

  show(guide: Guide, on: boolean): void {
    this.stage.camera.layers[on ? "enable" : "disable"](GUIDES[guide]);
    showsDefaults.value = Number(this.isShown("defaults"));
  }

  isShown(guide: Guide): boolean {
    return this.stage.camera.layers.isEnabled(GUIDES[guide]);
  }

  /** In the entity's own space. */
  of(entity: Entity): THREE.Mesh[] {
    const made = this.made.get(entity.index) ?? this.make(entity);
    this.made.set(entity.index, made);
    return made.map((guide) => guide.clone());
  }

  /** A trigger that is switched off is grey. */
  switch(actor: THREE.Object3D, state: EntityState): void {
    for (const guide of actor.children) {
      if (guide instanceof THREE.Mesh && guide.layers.isEnabled(GUIDES.triggers)) {
        const [fill, line] = this.ink(state.enabled ? "trigger" : "off");
        guide.material = fill;
        Object.assign(guide.children[0] ?? {}, { material: line });
      }
    }
  }

  private make(entity: Entity): THREE.Mesh[] {
    const model = this.map.manifest.brush_models[entity.brush_model ?? -1];
    const guides = this.ofHulls(model?.hulls ?? []);
    if (this.lacking.has(entity.classname.toLowerCase())) {
      const geometry = model ? box(...model.bounds) : new THREE.OctahedronGeometry(10);
      guides.push(this.shape([geometry], "lack", "defaults"));
    }
    return guides;
  }

  private ofHulls(hulls: Hull[]): THREE.Mesh[] {
    return (["trigger", "clip", "npc_clip", "ladder"] as const).flatMap((kind) => {
      const shapes = hulls
        .filter((hull) => hull.kind === kind && hull.points.length > 3)
        .map((hull) => new ConvexGeometry(hull.points.map((point) => new THREE.Vector3(...point))));
      const guide = kind === "trigger" ? "triggers" : "clips";
      return shapes.length > 0 ? [this.shape(shapes, kind, guide)] : [];
    });
  }

  private shape(parts: THREE.BufferGeometry[], ink: Ink, guide: Guide): THREE.Mesh {
    const [fill, line] = this.ink(ink);
    const mesh = new THREE.Mesh(mergeGeometries(parts), fill);
    const edges = parts.map((part) => new THREE.EdgesGeometry(part, 5));
    mesh.add(new THREE.LineSegments(mergeGeometries(edges), line));
    mesh.traverse((object) => object.layers.set(GUIDES[guide]));
    return mesh;
  }

  private ink(name: Ink): [THREE.Material, THREE.Material] {
    const color = COLOURS[name];
    const ink = this.inks.get(name) ?? [
      new THREE.MeshBasicMaterial({
        color,
        transparent: true,
        opacity: 0.2,
        depthWrite: false,
        polygonOffset: true,
        polygonOffsetFactor: -2,
        polygonOffsetUnits: -2,
      }),
      new THREE.LineBasicMaterial({ color }),
    ];
    this.inks.set(name, ink);
    return ink;
  }
}

function box(low: Triple, high: Triple): THREE.BufferGeometry {
  const bounds = new THREE.Box3(new THREE.Vector3(...low), new THREE.Vector3(...high));
  return new THREE.BoxGeometry(...bounds.getSize(new THREE.Vector3()).toArray()).translate(
    ...bounds.getCenter(new THREE.Vector3()).toArray(),
  );
}

function marker([x, y, z]: Triple): THREE.BufferGeometry {
  return box([x - 12, y - 12, z], [x + 12, y + 12, z + 24]);
}
