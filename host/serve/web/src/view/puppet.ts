// A prop that plays a sequence: an original by its rig, and a stand-in by making way.

import * as THREE from "three";
import { addressOf, type Manifest } from "../map";
import type { Effect } from "../net/kinds";

/** The format `dot-bsp-rig`. */
export interface Rig {
  weights: number[][];
  sequences: { [name: string]: number[][] | undefined };
}

/** The numbers of one bone in a frame: a shift, and a quaternion. */
const POSE = 7;
/** The share of its height that is left of a stand-in that has opened. */
const RETRACTED = 0.04;

/** By the path of their model. */
export async function loadRigs({ models }: Manifest): Promise<Map<string, Rig>> {
  const rigs = new Map<string, Rig>();
  for (const { path, rig } of models) {
    if (rig) {
      rigs.set(path, await (await fetch(addressOf(rig))).json());
    }
  }
  return rigs;
}

export class Puppet {
  private readonly skeleton: THREE.Skeleton;
  /** From 0 to 1. */
  private opening = 0;

  /** It takes over the meshes in `drawn`. `top` is the height of the model's top. */
  constructor(
    private readonly drawn: THREE.Group,
    private readonly rig: Rig | undefined,
    private readonly top: number,
    private readonly fromVertices: THREE.Matrix4,
  ) {
    const count = (Object.values(rig?.sequences ?? {})[0]?.[0]?.length ?? 0) / POSE;
    this.skeleton = new THREE.Skeleton(Array.from({ length: count }, () => new THREE.Bone()));
    for (const part of [...drawn.children]) {
      if (rig && part instanceof THREE.Mesh) {
        drawn.remove(part).add(this.skinned(part, rig));
      }
    }
  }

  pose({ data }: Effect<"animation">, age: number, seconds: number): void {
    const played = data.from + (age * data.rate) / data.seconds;
    const share = data.loops ? played - Math.floor(played) : THREE.MathUtils.clamp(played, 0, 1);
    const frames = Object.hasOwn(this.rig?.sequences ?? {}, data.sequence)
      ? this.rig?.sequences[data.sequence]
      : undefined;
    if (frames) {
      this.showFrame(frames, share * (frames.length - 1));
      return;
    }
    const step = (data.is_open ? seconds : -seconds) / data.seconds;
    this.opening = share === 1 ? Number(data.is_open) : this.opening + step;
    this.opening = THREE.MathUtils.clamp(this.opening, 0, 1);
    this.drawn.scale.z = THREE.MathUtils.lerp(1, RETRACTED, this.opening);
    this.drawn.position.z = this.top * (1 - this.drawn.scale.z);
  }

  dispose(): void {
    this.skeleton.dispose();
    this.drawn.scale.z = 1;
    this.drawn.position.z = 0;
  }

  private showFrame(frames: number[][], frame: number): void {
    const [before = [], after = before] = frames.slice(Math.floor(frame));
    const toVertices = this.fromVertices.clone().invert();
    this.skeleton.bones.forEach((bone, number) => {
      const at = number * POSE;
      const shift = new THREE.Vector3().fromArray(after, at);
      const turn = new THREE.Quaternion().fromArray(after, at + 3);
      bone.position.fromArray(before, at).lerp(shift, frame % 1);
      bone.quaternion.fromArray(before, at + 3).slerp(turn, frame % 1);
      bone.updateMatrix();
      bone.matrixWorld.multiplyMatrices(toVertices, bone.matrix).multiply(this.fromVertices);
    });
  }

  private skinned(part: THREE.Mesh, rig: Rig): THREE.SkinnedMesh {
    const { geometry } = part;
    if (!geometry.hasAttribute("skinIndex")) {
      const numbers = rig.weights[geometry.userData.rig_part] ?? [];
      const [bones, shares]: [number[], number[]] = [[], []];
      for (let at = 0; at < numbers.length; at += 6) {
        const [a = 0, ofA = 0, b = 0, ofB = 0, c = 0, ofC = 0] = numbers.slice(at, at + 6);
        bones.push(a, b, c, 0);
        shares.push(ofA, ofB, ofC, 0);
      }
      geometry.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(bones, 4));
      geometry.setAttribute("skinWeight", new THREE.Float32BufferAttribute(shares, 4));
    }
    const mesh = new THREE.SkinnedMesh(geometry, part.material);
    mesh.matrix.copy(part.matrix);
    mesh.bind(this.skeleton, new THREE.Matrix4());
    // Its bounds are those of one pose only.
    const { userData, renderOrder } = part;
    const settings = { bindMode: THREE.DetachedBindMode, frustumCulled: false };
    return Object.assign(mesh, { ...settings, userData, renderOrder, matrixAutoUpdate: false });
  }
}
