// The parts of a manifest and of a coverage report that the page reads. Lengths are in map units, with Z up.

export type Triple = [number, number, number];
export type SurfaceKind = "opaque" | "alpha_test" | "translucent" | "additive";

export interface Prop {
  model: number;
  light: Triple | null;
}

export interface Link {
  output: string;
  target: string;
  input: string;
}

export interface Entity {
  index: number;
  classname: string;
  targetname: string | null;
  keys: [string, string][];
  links: Link[];
  treatment: string;
  component: string;
  role: string | null;
  origin: Triple;
  angles: Triple;
  brush_model?: number;
  prop?: Prop;
  sounds?: [string, number][];
  skybox?: boolean;
}

export interface Hull {
  kind: string;
  material: number | null;
  /** Each outward normal and its distance. */
  planes: [number, number, number, number][];
  points: Triple[];
}

export interface Fog {
  entity: number;
  on: boolean;
  colour: Triple;
  start: number;
  end: number;
  max_density: number;
}

export interface Sound {
  name: string;
  looped: boolean;
  file: string | null;
  volume: number;
  radius: number | null;
}

export interface SoundLayer {
  sound: number;
  volume: number;
  every: number | null;
}

export interface Weapon {
  name: string;
  title: string;
  kind: "melee" | "hitscan" | "projectile";
  model: string | null;
}

export interface Sky {
  zenith: Triple;
  horizon: Triple;
  openings: Triple[][];
  sun?: Triple;
  panorama?: { image: string; tint: Triple };
}

export interface Sprite {
  entity: number;
  image: string;
  size: [number, number];
  additive: boolean;
}

export interface Precipitation {
  kind: "rain" | "snow" | "ash";
  density: number;
  bounds: [Triple, Triple];
  boxes?: [Triple, Triple][];
}

export type Motion = "idle" | "aim" | "walk" | "run" | "crouch" | "crouch_walk" | "jump" | "dead";

export interface CharacterModel {
  file: string;
  turn: number;
  animations: { [motion in Motion]?: string };
  hand: string | null;
  side_material: string | null;
}

export interface Manifest {
  game: string;
  map: string;
  credit: { author: string };
  art?: { not_for_shipping: boolean };
  character?: CharacterModel;
  metres_per_unit: number;
  movement: { height: number; eye_height: number };
  weapons?: Weapon[];
  glb: string;
  entities: Entity[];
  roles: { role: string; origin: Triple; bounds: [Triple, Triple] | null }[];
  brush_models: { bounds: [Triple, Triple]; hulls: Hull[] }[];
  static_props: { prop: Prop; skybox: boolean }[];
  materials: { name: string; look: { found_by: string } | null }[];
  models: { path: string; shape: string; bounds: [Triple, Triple]; rig?: string }[];
  sounds: Sound[];
  soundscapes: { name: string; layers: SoundLayer[] }[];
  lightmap: {
    image: number;
    size: [number, number];
    intensity: number;
    styles: { style: number; image: number; on: boolean }[];
  } | null;
  environment: {
    sky: Sky;
    sprites?: Sprite[];
    precipitation: Precipitation[];
    skybox: { origin: Triple; scale: number; fog: Fog | null } | null;
    fog: Fog | null;
  };
  notes: { plugin: string; entity: number; text: string }[];
}

export interface Coverage {
  links: { total: number; resolved: number; implemented: number };
  unsuited: string[];
  missing: Record<string, string[]>;
  reasons: Record<string, Record<string, string>>;
}

export interface MapData {
  manifest: Manifest;
  coverage: Coverage;
}

/** Where the server has a file that the manifest or the glb names. */
export function addressOf(name: string): string {
  return `map/${encodeURIComponent(name)}`;
}

export async function fetchFile(name: string): Promise<Response> {
  const response = await fetch(addressOf(name));
  if (!response.ok) {
    throw new Error(`${name}: ${await response.text()}`);
  }
  return response;
}

export async function loadMap(): Promise<MapData> {
  const [manifest, coverage] = await Promise.all(
    ["manifest", "coverage"].map(async (name) => (await fetchFile(name)).json()),
  );
  return { manifest, coverage };
}

export function labelOf(entity: Entity): string {
  return entity.targetname || entity.classname;
}
