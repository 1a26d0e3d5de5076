// The images that the manifest names, beside those of the glb.

import * as THREE from "three";
import { addressOf, type Manifest } from "../map";

export type Images = Map<string, THREE.Texture>;

export async function loadImages({ sky, sprites = [] }: Manifest["environment"]): Promise<Images> {
  const names = new Set(
    [...sprites, ...(sky.panorama ? [sky.panorama] : [])].map((it) => it.image),
  );
  const load = async (name: string): Promise<[string, THREE.Texture]> => {
    const texture = await new THREE.TextureLoader().loadAsync(addressOf(name)).catch(() => {
      throw new Error(`${name}: it is missing, or is not an image`);
    });
    texture.colorSpace = THREE.SRGBColorSpace;
    return [name, texture];
  };
  return new Map(await Promise.all([...names].map(load)));
}
