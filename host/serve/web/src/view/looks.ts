// How each kind of effect looks at a given age. Nothing is kept between frames, so a paused map holds still.

import { MathUtils, type Matrix4, Vector3 } from "three";
import type { Data } from "../net/protocol";
import type { Puffs } from "./puffs";

export interface Moment {
  data: Data;
  /** In seconds. */
  age: number;
  origin: Vector3;
  matrix: Matrix4;
  puffs: Puffs;
}

interface Look {
  /** Seconds, for one that ends by itself. */
  lasts?: number;
  draw(moment: Moment): void;
}

const FLAME = [255, 130, 40];
const SPARK = [255, 220, 140];
const UP = new Vector3(0, 0, 1);

export const LOOKS = new Map<string, Look>([
  ["sprite", { draw: (now) => glow(now, 64 * (now.data.number("scale") || 0.5)) }],
  ["glow", { draw: (now) => glow(now, 2 * now.data.number("horizontalglowsize", 30)) }],
  ["dynamic_light", { draw: (now) => glow(now, 48) }],
  ["trail", { draw: (now) => glow(now, now.data.number("startwidth", 8)) }],
  ["particles", { draw: (now) => jet(now, UP, 48, 1.5, [4, 4], true) }],
  ["steam", { draw: (now) => vapour(now, new Vector3(1, 0, 0).transformDirection(now.matrix)) }],
  ["smoke", { draw: (now) => vapour(now, UP) }],
  ["spotlight", { draw: spotlight }],
  ["laser", { draw: (now) => beam(now, now.data.number("width", 2)) }],
  ["beam", { draw: (now) => beam(now, now.data.number("boltwidth", 2)) }],
  ["fire", { draw: fire }],
  [
    "sparks",
    { draw: (now) => sparks({ ...now, age: now.age % (1 + now.data.number("maxdelay")) }) },
  ],
  ["tesla", { draw: (now) => sparks({ ...now, age: now.age % 0.6 }) }],
  ["spark", { lasts: 0.6, draw: sparks }],
  ["tesla_spark", { lasts: 0.6, draw: sparks }],
  ["explosion", { lasts: 0.8, draw: explosion }],
  ["shatter", { lasts: 1.2, draw: (now) => pieces(now, [200, 230, 255], 7) }],
  ["gibs", { lasts: 1.2, draw: (now) => pieces(now, [110, 90, 70], 14) }],
]);

/** From 0 to 1, the same in every frame. */
function dice(number: number): number {
  return MathUtils.euclideanModulo(Math.sin(number * 12.9898) * 43758.5453, 1);
}

function scatter(number: number): Vector3 {
  return new Vector3(dice(number + 0.1), dice(number + 0.2), dice(number + 0.3)).subScalar(0.5);
}

function strengthOf(data: Data): number {
  return (data.numbers("colour")[3] ?? 255) / 255;
}

function glow({ data, origin, puffs }: Moment, size: number): void {
  puffs.put(origin, Math.min(size, 256), data.numbers("colour"), 0.7 * strengthOf(data), true);
}

/** Puffs that leave the origin one after another, grow, and fade. */
function jet(
  { data, age, origin, puffs }: Moment,
  way: Vector3,
  length: number,
  seconds: number,
  [first, last]: [number, number],
  glows: boolean,
  colour = data.numbers("colour"),
): void {
  const count = 20;
  for (let number = 0; number < count; number++) {
    const turns = age / seconds - number / count;
    if (turns >= 0) {
      const [share, seed] = [turns % 1, number + count * Math.floor(turns)];
      const size = MathUtils.lerp(first, last, share);
      const at = scatter(seed).multiplyScalar(Math.max(size / 2, (length * share) / 4));
      at.addScaledVector(way, length * share).add(origin);
      puffs.put(at, 2 * size, colour, 0.6 * (1 - share), glows);
    }
  }
}

function vapour(now: Moment, way: Vector3): void {
  const length = now.data.number("jetlength", 80);
  const seconds = MathUtils.clamp(length / now.data.number("speed", 120), 0.2, 20) || 1;
  const sizes = ["startsize", "endsize"].map((key) => 1.5 * now.data.number(key, 16));
  jet(now, way, length, seconds, sizes as [number, number], false);
}

function fire(now: Moment): void {
  const size = Math.min(now.data.number("firesize", 64), 256);
  jet(now, UP, size, 0.9, [size / 3, size / 10], true, FLAME);
}

function spotlight({ data, origin, matrix, puffs }: Moment): void {
  const way = new Vector3(1, 0, 0).transformDirection(matrix);
  const [length, width] = [data.number("spotlightlength", 200), data.number("spotlightwidth", 50)];
  for (let share = 0; share < 1; share += 1 / 16) {
    const at = origin.clone().addScaledVector(way, length * share * share);
    puffs.put(at, width * (0.5 + share), data.numbers("colour"), 0.15 * (1 - share), true);
  }
}

function beam({ data, puffs }: Moment, width: number): void {
  const [from, to] = [new Vector3(...data.numbers("from")), new Vector3(...data.numbers("to"))];
  const size = Math.max(4 * width, 6, from.distanceTo(to) / 100);
  const [count, colour] = [Math.ceil((4 * from.distanceTo(to)) / size), data.numbers("colour")];
  for (let number = 0; number < count; number++) {
    puffs.put(from.clone().lerp(to, number / count), size, colour, 0.7, true);
  }
}

function thrown(from: Vector3, number: number, speed: number, age: number): Vector3 {
  const at = scatter(number + 50).multiplyScalar(speed * age);
  return at.addScaledVector(UP, -300 * age * age).add(from);
}

function sparks({ age, origin, puffs }: Moment): void {
  for (let number = 0; number < 16 && age < 0.6; number++) {
    puffs.put(thrown(origin, number, 300, age), 4, SPARK, 2 - age / 0.3, true);
  }
}

function explosion({ data, age, origin, puffs }: Moment): void {
  const size = MathUtils.clamp(data.number("radius"), 64, 400) * Math.sqrt(age / 0.8);
  for (let number = 0; number < 20; number++) {
    const at = scatter(number).multiplyScalar(size).add(origin);
    puffs.put(at, size, FLAME, 1 - age / 0.8, true);
  }
}

function pieces({ data, age, origin, puffs }: Moment, colour: number[], size: number): void {
  const [low, high] = [new Vector3(...data.numbers("low")), new Vector3(...data.numbers("high"))];
  const middle = data.values.has("low") ? low.clone().lerp(high, 0.5) : origin;
  for (let number = 0; number < 48; number++) {
    const from = scatter(number).multiply(high.clone().sub(low)).add(middle);
    puffs.put(thrown(from, number, 160, age), size, colour, Math.min(1, 3 * (1.2 - age)), false);
  }
}
