// Keys and the mouse: what they ask of the body, or how they fly the camera.

import { MathUtils, Vector3 } from "three";
import type { Ask } from "./net/connection";
import { placed } from "./net/replica";

/** The bot turns by the same steps, so that its routes can be replayed here. */
const COUNTS_PER_DEGREE = 8;
const BUTTONS = { Space: 1, KeyC: 2, KeyE: 4, Mouse0: 8, Mouse2: 16, KeyR: 32, KeyG: 64 };
const FLYING_SPEED = 600;
const ALIASES = new Map([
  ["ArrowUp", "KeyW"],
  ["ArrowDown", "KeyS"],
  ["ArrowLeft", "KeyA"],
  ["ArrowRight", "KeyD"],
]);

export class Controls {
  pitch = 0;
  yaw = 0;
  /** Where the camera is while it flies. */
  flight: Vector3 | undefined;
  private readonly held = new Set<string>();
  private turns = 0;
  private carried = 0;
  private hasTurned = false;
  private lookedAt = 0;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly ask: Ask,
  ) {
    addEventListener("keydown", (event) => isForTheMap(event) && this.press(event.code));
    addEventListener("keyup", (event) => this.release(event.code));
    addEventListener("mouseup", (event) => this.release(`Mouse${event.button}`));
    addEventListener("blur", () => this.letGo());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("mousedown", (event) => {
      if (this.hasMouse()) {
        this.press(`Mouse${event.button}`);
      } else if (event.button === 0) {
        this.takeMouse();
      }
    });
    canvas.addEventListener("mousemove", (event) => {
      if (this.hasMouse() || event.buttons === 1) {
        this.turn(event.movementX, event.movementY);
      }
    });
  }

  /** The browser may refuse, as it does just after Esc. The next click then tries again. */
  takeMouse(): void {
    this.canvas.requestPointerLock().catch(() => {});
  }

  hasMouse(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  /** The map has turned the body. */
  face([pitch, yaw]: [number, number]): void {
    this.turns += 1;
    if (!this.flight) {
      this.pitch = pitch;
      this.yaw = yaw;
      this.hasTurned = false;
    }
  }

  /** What the body stands on has turned it, by this yaw in all. */
  carry(total: number): void {
    if (!this.flight) {
      this.yaw += total - this.carried;
    }
    this.carried = total;
  }

  fly(from: Vector3 | undefined): void {
    this.flight = from;
    this.hasTurned = true;
    this.send();
  }

  letGo(): void {
    this.held.clear();
    this.send();
  }

  /** Sends a turn that has been held back. */
  flush(): void {
    if (this.hasTurned) {
      this.send();
    }
  }

  update(seconds: number): void {
    const way = new Vector3(this.axis("KeyW", "KeyS"), this.axis("KeyA", "KeyD"), 0);
    way.applyMatrix4(placed([0, 0, 0], [this.pitch, this.yaw, 0]));
    way.z += this.axis("Space", "KeyC");
    const speed = FLYING_SPEED * (this.held.has("ShiftLeft") ? 4 : 1);
    this.flight?.addScaledVector(way, speed * seconds);
    this.flush();
  }

  private turn(right: number, down: number): void {
    const by = (angle: number, counts: number): number =>
      Math.round(angle * COUNTS_PER_DEGREE + counts) / COUNTS_PER_DEGREE;
    this.pitch = MathUtils.clamp(by(this.pitch, down), -89, 89);
    this.yaw = 180 - MathUtils.euclideanModulo(180 - by(this.yaw, -right), 360);
    this.hasTurned ||= right !== 0 || down !== 0;
    // A gaming mouse reports more often than the server allows.
    if (performance.now() - this.lookedAt > 10) {
      this.flush();
    }
  }

  private press(code: string): void {
    const key = ALIASES.get(code) ?? code;
    if (!this.held.has(key)) {
      this.held.add(key);
      this.send();
    }
  }

  private release(code: string): void {
    if (this.held.delete(ALIASES.get(code) ?? code)) {
      this.send();
    }
  }

  private axis(more: string, less: string): number {
    return Number(this.held.has(more)) - Number(this.held.has(less));
  }

  private send(): void {
    const walks = Number(!this.flight);
    const buttons = Object.entries(BUTTONS).filter(([key]) => this.held.has(key));
    this.ask({
      input: {
        forward: walks * this.axis("KeyW", "KeyS"),
        side: walks * this.axis("KeyD", "KeyA"),
        buttons: walks * buttons.reduce((sum, [, bit]) => sum + bit, 0),
        look: this.hasTurned && walks ? [this.pitch, this.yaw] : null,
        turns: this.turns,
        carried: this.carried,
      },
    });
    this.hasTurned = false;
    this.lookedAt = performance.now();
  }
}

/** False for a key that is typed into a field, presses a button, or is one of the browser's own shortcuts. */
export function isForTheMap(event: KeyboardEvent): boolean {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  const pressesButton =
    event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
  return !isChord && !pressesButton && !(event.target instanceof HTMLInputElement);
}
