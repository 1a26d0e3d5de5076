// A glb material as the page draws it: its images under baked light, as `dotbsp shot` has it.

import * as THREE from "three";
import type { Colour } from "../generated/kinds";
import type { RenderMode } from "../generated/records";
import type { SurfaceKind, Triple } from "../map";
import type { Haze } from "./haze";
import type { Lightmap } from "./lightmap";
import fragmentShader from "./surface.fragment.glsl";
import vertexShader from "./surface.vertex.glsl";

/** A material before its entity's colour and render mode change it. */
interface Look {
  tint: Triple;
  alpha: number;
  kind: SurfaceKind;
  emissive: boolean;
}

export interface Extras {
  layer?: "surface" | "blend" | "decal" | "prop";
  material?: number;
  additive?: boolean;
  plain?: Look;
  /** The glb's textures for its frames or skins. */
  frames?: number[];
  frame_rate?: number;
  vertex_light?: boolean;
  /** Among faces in one plane, the higher rank is on top. */
  rank?: number;
}

export interface Setting {
  haze: Haze;
  lightmap: Lightmap | undefined;
  /** The baked light around a prop. */
  light: Triple;
  /** No rule chose its stand-in. */
  isDefault: boolean;
  /** It is the author's or the base game's own. */
  isOriginal?: boolean;
  frames?: THREE.Texture[];
}

export const showsDefaults: THREE.IUniform<number> = { value: 0 };
/** The map's time, by which textures run through their frames. */
export const time: { seconds: number } = { seconds: 0 };

const WHITE = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);
WHITE.needsUpdate = true;

export class Paint extends THREE.ShaderMaterial {
  private readonly look: Look;
  private readonly isLaidOver: boolean;
  private readonly fixed: Record<string, boolean>;
  private readonly frames: THREE.Texture[];
  private readonly frameRate: number | undefined;
  private readonly isOriginal: boolean;

  constructor(source: THREE.MeshStandardMaterial, setting: Setting) {
    super({ vertexShader, fragmentShader, side: source.side, forceSinglePass: true });
    const { layer, plain, frame_rate, vertex_light = false, rank = 0 }: Extras = source.userData;
    this.look = plain ?? lookOf(source);
    this.frames = setting.frames ?? [];
    this.frameRate = frame_rate;
    this.isOriginal = setting.isOriginal ?? false;
    this.isLaidOver = layer === "blend" || layer === "decal";
    this.fixed = {
      BAKED: layer !== "prop" && !!setting.lightmap,
      FADES: layer === "blend",
      VERTEX_LIGHT: vertex_light,
      BUMPS: !!source.normalMap,
      HAS_FINISHES: !!source.roughnessMap,
      EMITS: emitsInParts(source),
    };
    this.vertexColors = layer === "blend" || vertex_light;
    this.polygonOffset = this.isLaidOver || rank > 0;
    this.polygonOffsetFactor = -Number(this.isLaidOver) - rank / 4;
    this.polygonOffsetUnits = -Number(this.isLaidOver) - rank * 2;
    if (source.map) {
      source.map.anisotropy = 8;
    }
    this.uniforms = {
      image: { value: source.map ?? WHITE },
      normals: { value: source.normalMap },
      finishes: { value: source.roughnessMap },
      emission: { value: source.emissiveMap },
      roughness: { value: source.roughness },
      metal: { value: source.metalness },
      repeat: { value: source.map?.repeat ?? new THREE.Vector2(1, 1) },
      light: { value: new THREE.Vector3(...setting.light) },
      isDefault: { value: Number(setting.isDefault) },
      cutOff: { value: 0.5 },
      frame: { value: 0 },
      showsDefaults,
      ...setting.haze.uniforms,
      ...setting.lightmap?.uniforms,
    };
    this.wear(this.look);
  }

  /** For what no entity recolours, such as a static prop: the glb's own colours. */
  static asWritten(source: THREE.MeshStandardMaterial, setting: Setting): Paint {
    const paint = new Paint(source, setting);
    paint.wear(lookOf(source));
    return paint;
  }

  /** One colour, in bytes, for what the page itself builds. */
  static plain([red, green, blue]: Triple, haze: Haze): Paint {
    const color = new THREE.Color().setRGB(
      red / 255,
      green / 255,
      blue / 255,
      THREE.SRGBColorSpace,
    );
    const setting: Setting = { haze, lightmap: undefined, light: [1, 1, 1], isDefault: false };
    return new Paint(new THREE.MeshStandardMaterial({ color }), setting);
  }

  setLight(light: Triple): void {
    this.uniforms.light?.value.set(...light);
  }

  /** A stand-in has one picture, so each frame or skin but the first gives it a hue of its own. */
  showFrame(frame: number): void {
    const image = this.frames[frame % this.frames.length];
    if (image) {
      Object.assign(this.uniforms.image ?? {}, { value: image });
    } else if (!this.isOriginal) {
      Object.assign(this.uniforms.frame ?? {}, { value: frame });
    }
  }

  override onBeforeRender(): void {
    if (this.frameRate) {
      this.showFrame(Math.floor(time.seconds * this.frameRate));
    }
  }

  recolour([red, green, blue, amount]: Colour, mode: RenderMode): void {
    const tint = new THREE.Color().setRGB(red / 255, green / 255, blue / 255, THREE.SRGBColorSpace);
    const { r, g, b } = tint.multiply(new THREE.Color(...this.look.tint));
    const share = mode === "normal" ? 1 : amount / 255;
    const faded = share < 1 && this.look.kind !== "additive" ? "translucent" : this.look.kind;
    this.wear({
      tint: [r, g, b],
      alpha: this.look.alpha * share,
      kind: mode === "additive" ? mode : faded,
      emissive: this.look.emissive,
    });
  }

  private wear({ tint, alpha, kind, emissive }: Look): void {
    const isAdditive = kind === "additive";
    Object.assign(this.uniforms, {
      tint: { value: new THREE.Vector4(...tint, alpha) },
      glow: { value: Number(emissive || isAdditive) },
      additive: { value: Number(isAdditive) },
    });
    this.defines = { ...this.fixed, CUTS_OUT: kind === "alpha_test" };
    this.transparent = isAdditive || kind === "translucent";
    this.depthWrite = !this.transparent && !this.isLaidOver;
    this.blending = isAdditive ? THREE.AdditiveBlending : THREE.NormalBlending;
    this.needsUpdate = true;
  }
}

function lookOf(source: THREE.MeshStandardMaterial): Look {
  return {
    tint: [source.color.r, source.color.g, source.color.b],
    alpha: source.opacity,
    kind: kindOf(source),
    emissive: source.emissive.getHex() !== 0 && !emitsInParts(source),
  };
}

/** It has an image of its own for what glows. Without one, all of it does or none. */
function emitsInParts({ emissiveMap, map }: THREE.MeshStandardMaterial): boolean {
  return !!emissiveMap && emissiveMap.source !== map?.source;
}

function kindOf(source: THREE.MeshStandardMaterial): SurfaceKind {
  const { additive }: Extras = source.userData;
  if (additive) {
    return "additive";
  }
  if (source.transparent) {
    return "translucent";
  }
  return source.alphaTest > 0 ? "alpha_test" : "opaque";
}
