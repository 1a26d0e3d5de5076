// Reads the glb: puts what never moves on the stage, and keeps the meshes of each entity and model to make copies of.

import * as THREE from "three";
import { type GLTF, GLTFLoader, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import { addressOf, type Entity, type MapData, type Prop } from "../map";
import { placed } from "../net/replica";
import { Lightmap } from "./lightmap";
import { type Extras, Paint, type Setting } from "./paint";
import { loadRigs, type Rig } from "./puppet";
import type { Space, Stage } from "./stage";

/** What lies on a wall is drawn before the glass in front of it. */
const RENDER_ORDER = { blend: -0.6, decal: -0.3, surface: 0, prop: 0 };

type Written = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;
export type Painted = THREE.Mesh<THREE.BufferGeometry, Paint>;

/** One primitive, and the step from its vertices to the map's space. */
interface Part {
  mesh: Written;
  matrix: THREE.Matrix4;
  space: Space;
  prop?: Prop | undefined;
}

export class Scenery {
  /** What never moves, for picking. Each says what it is in its `userData`. */
  readonly fixed: THREE.Mesh[] = [];
  /** Those of them that are faces and terrain. */
  readonly surfaces: THREE.Mesh[] = [];
  private readonly ofEntity = new Map<number, Part[]>();
  /** By path, in the model's own space. */
  private readonly ofModel = new Map<string, Part[]>();
  private readonly defaultModels: Set<string>;

  private constructor(
    private readonly map: MapData,
    readonly lightmap: Lightmap | undefined,
    /** By the glb's number for each. */
    private readonly frames: Map<number, THREE.Texture>,
    /** A pack's, to make copies of. */
    readonly character: GLTF | undefined,
    readonly rigs: Map<string, Rig>,
  ) {
    this.defaultModels = new Set(map.coverage.missing.models);
  }

  static async load(
    map: MapData,
    stage: Stage,
    progress: (share: number) => void,
  ): Promise<Scenery> {
    const manager = new THREE.LoadingManager();
    manager.setURLModifier(addressOf);
    const bytes = await new THREE.FileLoader(manager)
      .setResponseType("arraybuffer")
      .loadAsync(map.manifest.glb, ({ loaded, total }) => progress((0.5 * loaded) / total));
    manager.onProgress = (_, done, all) => progress(0.5 + (0.5 * done) / all);
    const glb = await new GLTFLoader(manager).parseAsync(bytes, "");
    const character = map.manifest.character?.file;
    const scenery = new Scenery(
      map,
      await Lightmap.load(map.manifest, glb.parser),
      await loadFrames(glb.parser),
      character ? await new GLTFLoader().loadAsync(addressOf(character)) : undefined,
      await loadRigs(map.manifest),
    );
    scenery.arrange(glb.scene.children, stage);
    return scenery;
  }

  /** New meshes for an entity, in its own space. Each has a material of its own. */
  meshesOf(entity: Entity): Painted[] {
    const back = placed(entity.origin, entity.angles).invert();
    return (this.ofEntity.get(entity.index) ?? []).map((part) => {
      const paint = new Paint(part.mesh.material, this.setting(part));
      return this.mesh(new THREE.Mesh(part.mesh.geometry, paint), part, back);
    });
  }

  /** New meshes for a model that the map uses, or that its game has had prepared. */
  meshesOfModel(path: string): Painted[] {
    return (this.ofModel.get(path) ?? []).map((part) => {
      const paint = new Paint(part.mesh.material, this.setting(part));
      return this.mesh(new THREE.Mesh(part.mesh.geometry, paint), part);
    });
  }

  /** The step from the glb's metres and axes to the map's. */
  toMap(): THREE.Matrix4 {
    const scale = new THREE.Vector3().setScalar(1 / this.map.manifest.metres_per_unit);
    return new THREE.Matrix4().makeRotationX(Math.PI / 2).scale(scale);
  }

  private arrange(nodes: THREE.Object3D[], stage: Stage): void {
    const { entities, static_props, models } = this.map.manifest;
    const toMap = this.toMap();
    const props = new Map<string, Part[]>();
    const placedNodes = nodes.flatMap((node) =>
      node.userData.skybox
        ? node.children.map((node) => ({ node, space: stage.skybox }))
        : [{ node, space: stage.world }],
    );
    for (const { node, space } of placedNodes) {
      const { entity, static_prop, model, hidden } = node.userData;
      node.updateMatrix();
      const matrix = toMap.clone().multiply(node.matrix);
      const prop = (static_props[static_prop] ?? entities[entity])?.prop;
      const meshes = [node, ...node.children].filter(isMesh);
      const path = models[model ?? prop?.model ?? -1]?.path;
      if (path && !this.ofModel.has(path)) {
        const parts = meshes.map((mesh) => ({ mesh, matrix: toMap, space: stage.world, prop }));
        this.ofModel.set(path, parts);
      }
      for (const mesh of meshes) {
        const part = { mesh, matrix, space, prop };
        if (entity !== undefined) {
          append(this.ofEntity, entity, part);
        } else if (prop) {
          append(props, `${mesh.geometry.id} ${mesh.material.uuid} ${space.scene.id}`, part);
        } else if (!hidden) {
          const paint = Paint.asWritten(mesh.material, this.setting(part));
          this.fix(this.mesh(new THREE.Mesh(mesh.geometry, paint), part), space, stage);
        }
      }
    }
    for (const [first, ...others] of props.values()) {
      if (first) {
        this.fix(this.instances(first, others), first.space, stage);
      }
    }
  }

  private instances(first: Part, others: Part[]): THREE.InstancedMesh {
    const { geometry, material } = first.mesh;
    const paint = Paint.asWritten(material, this.setting(first));
    const mesh = new THREE.InstancedMesh(geometry, paint, 1 + others.length);
    [first, ...others].forEach((part, at) => {
      mesh.setMatrixAt(at, part.matrix);
      mesh.setColorAt(at, new THREE.Color(...this.setting(part).light));
    });
    return this.mesh(mesh, { ...first, matrix: new THREE.Matrix4() });
  }

  private fix(mesh: THREE.Mesh, space: Space, stage: Stage): void {
    space.scene.add(mesh);
    if (space === stage.world) {
      this.fixed.push(mesh);
    }
    if (space === stage.world && mesh.userData.layer === "surface") {
      this.surfaces.push(mesh);
    }
  }

  private mesh<M extends THREE.Mesh>(mesh: M, part: Part, outer = new THREE.Matrix4()): M {
    const { layer = "surface", material = -1 }: Extras = part.mesh.material.userData;
    mesh.matrix.multiplyMatrices(outer, part.matrix);
    mesh.matrixAutoUpdate = false;
    mesh.matrixWorldNeedsUpdate = true;
    mesh.renderOrder = RENDER_ORDER[layer];
    mesh.userData = {
      layer,
      texture: this.map.manifest.materials[material]?.name,
      model: this.map.manifest.models[part.prop?.model ?? -1]?.path,
    };
    return mesh;
  }

  private setting({ mesh, space, prop }: Part): Setting {
    const { materials, models } = this.map.manifest;
    const { material = -1, frames = [] }: Extras = mesh.material.userData;
    const foundBy = materials[material]?.look?.found_by;
    const dim = this.lightmap ? 0.5 : 1;
    return {
      haze: space.haze,
      lightmap: this.lightmap,
      light: prop?.light ?? [dim, dim, dim],
      frames: frames.flatMap((number) => this.frames.get(number) ?? []),
      isOriginal: (prop ? models[prop.model]?.shape : foundBy) === "original",
      isDefault: prop
        ? this.defaultModels.has(models[prop.model]?.path ?? "")
        : foundBy === "colour" || foundBy === "flat",
    };
  }
}

async function loadFrames(parser: GLTFParser): Promise<Map<number, THREE.Texture>> {
  const materials: { extras?: Extras }[] = parser.json.materials ?? [];
  const numbers = new Set(materials.flatMap((material) => material.extras?.frames ?? []));
  const load = async (number: number): Promise<[number, THREE.Texture]> => {
    const texture: THREE.Texture = await parser.getDependency("texture", number);
    return [number, Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, anisotropy: 8 })];
  };
  return new Map(await Promise.all([...numbers].map(load)));
}

function isMesh(object: THREE.Object3D): object is Written {
  return object instanceof THREE.Mesh;
}

function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(value);
}
