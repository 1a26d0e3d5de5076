// The map's sprites, each drawn while its effect is on.

import * as THREE from "three";
import type { Colour } from "../generated/kinds";
import type { Sprite } from "../map";
import type { Images } from "./images";

export class Sprites extends THREE.Group {
  private readonly byEntity: Map<number, Sprite>;
  /** The first so many of its children are in use in this frame. */
  private used = 0;

  constructor(
    sprites: Sprite[],
    private readonly images: Images,
  ) {
    super();
    this.byEntity = new Map(sprites.map((sprite) => [sprite.entity, sprite]));
  }

  /** By the entity's index in the manifest. */
  of(source: number): Sprite | undefined {
    return this.byEntity.get(source);
  }

  wipe(): void {
    this.used = 0;
    for (const child of this.children) {
      child.visible = false;
    }
  }

  put(sprite: Sprite, at: THREE.Vector3, eyes: THREE.Vector3, scale: number, colour: Colour): void {
    const card = this.nextCard();
    const [red, green, blue, alpha] = colour;
    card.scale.set(...sprite.size, 1).multiplyScalar(scale > 0 ? Math.min(scale, 64) : 1);
    // A little towards the eye, or the wall that a lamp hangs on would cut its glow.
    const nearer = Math.min(card.scale.x * 0.3, 12);
    card.position.subVectors(eyes, at).setLength(nearer).add(at);
    card.material.map = this.images.get(sprite.image) ?? null;
    card.material.color.setRGB(red / 255, green / 255, blue / 255, THREE.SRGBColorSpace);
    card.material.opacity = alpha / 255;
    card.material.blending = sprite.additive ? THREE.AdditiveBlending : THREE.NormalBlending;
    card.visible = true;
  }

  private nextCard(): THREE.Sprite {
    const known = this.children[this.used++];
    if (known instanceof THREE.Sprite) {
      return known;
    }
    const card = new THREE.Sprite(new THREE.SpriteMaterial({ depthWrite: false }));
    this.add(card);
    return card;
  }
}
