// Soft round spots that face the camera, drawn anew in each frame: all that effects are made of.

import * as THREE from "three";
import fragmentShader from "./puff.fragment.glsl";
import vertexShader from "./puff.vertex.glsl";

const MOST = 8000;

export class Puffs extends THREE.Mesh<THREE.InstancedBufferGeometry> {
  private readonly data = new THREE.InstancedInterleavedBuffer(new Float32Array(MOST * 8), 8);

  constructor() {
    const material = new THREE.ShaderMaterial({
      vertexShader,
      fragmentShader,
      transparent: true,
      premultipliedAlpha: true,
      depthWrite: false,
    });
    super(new THREE.InstancedBufferGeometry(), material);
    const square = new THREE.PlaneGeometry();
    this.geometry
      .setIndex(square.index)
      .setAttribute("position", square.getAttribute("position"))
      .setAttribute("centre", new THREE.InterleavedBufferAttribute(this.data, 3, 0))
      .setAttribute("size", new THREE.InterleavedBufferAttribute(this.data, 1, 3))
      .setAttribute("shade", new THREE.InterleavedBufferAttribute(this.data, 4, 4));
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  wipe(): void {
    this.geometry.instanceCount = 0;
    this.data.needsUpdate = true;
  }

  /** `colour` is in bytes. One that glows adds its light, and any other covers what is behind it. */
  put(at: THREE.Vector3, size: number, colour: number[], strength: number, glows: boolean): void {
    if (this.geometry.instanceCount < MOST) {
      const shade = [0, 1, 2].map((part) => ((colour[part] ?? 255) / 255) * strength);
      const values = [at.x, at.y, at.z, size, ...shade, glows ? 0 : strength];
      this.data.set(values, 8 * this.geometry.instanceCount++);
    }
  }
}
