// The baked light. Faces that a switchable light reaches are added up anew whenever one changes.

import * as THREE from "three";
import type { GLTFParser } from "three/addons/loaders/GLTFLoader.js";
import type { Manifest, Triple } from "../map";

/** A pattern has a letter for each tenth of a second: `a` is dark and `m` is as baked. */
const STEADY = "m";

interface Style {
  pattern: string;
  material: THREE.MeshBasicMaterial;
}

export class Lightmap {
  readonly uniforms: Record<string, THREE.IUniform>;
  private readonly styles = new Map<number, Style>();
  private readonly layers = new THREE.Scene();
  private readonly sum = new THREE.WebGLRenderTarget(1, 1, {
    type: THREE.HalfFloatType,
    depthBuffer: false,
  });
  private drawn = "";
  private pixels: ImageData | undefined;

  private constructor(
    private readonly atlas: THREE.Texture<ImageBitmap>,
    private readonly intensity: number,
  ) {
    this.uniforms = {
      atlas: { value: atlas },
      styled: { value: this.sum.texture },
      styledShare: { value: 0 },
      intensity: { value: intensity },
    };
  }

  static async load({ lightmap }: Manifest, parser: GLTFParser): Promise<Lightmap | undefined> {
    if (!lightmap) {
      return undefined;
    }
    const light = new Lightmap(await embedded(parser, lightmap.image), lightmap.intensity);
    for (const { style, image, on } of lightmap.styles) {
      const map = await embedded(parser, image);
      const material = new THREE.MeshBasicMaterial({ map, blending: THREE.AdditiveBlending });
      light.layers.add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
      light.styles.set(style, { pattern: on ? STEADY : "a", material });
      light.sum.setSize(map.width, map.height);
      light.uniforms.styledShare = { value: map.height / lightmap.size[1] };
    }
    return light;
  }

  /** The light at a place in the atlas, as the map starts. */
  sample(at: THREE.Vector2): Triple {
    this.pixels ??= pixelsOf(this.atlas.image);
    const { data, width, height } = this.pixels;
    const x = THREE.MathUtils.clamp(Math.floor(at.x * width), 0, width - 1);
    const y = THREE.MathUtils.clamp(Math.floor(at.y * height), 0, height - 1);
    const colour = new THREE.Color().fromArray(data, 4 * (y * width + x)).multiplyScalar(1 / 255);
    const { r, g, b } = colour.convertSRGBToLinear().multiplyScalar(this.intensity);
    return [r, g, b];
  }

  setPattern(style: number, pattern: string): void {
    const known = this.styles.get(style);
    // Style 0 is all the light that no switch reaches.
    if (known && style !== 0) {
      known.pattern = pattern || STEADY;
    }
  }

  update(renderer: THREE.WebGLRenderer, seconds: number): void {
    let letters = "";
    for (const { pattern, material } of this.styles.values()) {
      const letter = pattern.charAt(Math.floor(Math.max(seconds, 0) * 10) % pattern.length);
      material.color.setScalar(THREE.MathUtils.clamp(letter.charCodeAt(0) - 97, 0, 25) / 12);
      letters += letter;
    }
    if (letters !== this.drawn) {
      this.drawn = letters;
      renderer.setRenderTarget(this.sum);
      renderer.clear();
      renderer.render(this.layers, new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1));
      renderer.setRenderTarget(null);
    }
  }
}

function pixelsOf(image: ImageBitmap): ImageData {
  const { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context?.drawImage(image, 0, 0);
  return context?.getImageData(0, 0, width, height) ?? new ImageData(1, 1);
}

async function embedded(parser: GLTFParser, image: number): Promise<THREE.Texture<ImageBitmap>> {
  const bytes = await parser.getDependency("bufferView", parser.json.images[image].bufferView);
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const texture = new THREE.Texture(bitmap);
  return Object.assign(texture, {
    colorSpace: THREE.SRGBColorSpace,
    minFilter: THREE.LinearFilter,
    generateMipmaps: false,
    needsUpdate: true,
  });
}
