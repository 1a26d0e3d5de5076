// A pack's animated character. It is used as the built-in one is: X is forward, and Z is up.

import * as THREE from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { CharacterModel, Motion } from "../map";
import type { Stance } from "./character";
import type { Haze } from "./haze";
import { Paint } from "./paint";

/** In map units a second: it stands below the first, and runs above the second. */
const WALKS = 20;
const RUNS = 160;
/** It is in the air while it rises or falls faster than this. */
const JUMPS = 110;
const FADE_SECONDS = 0.15;
/** What is played instead of a motion that the pack lacks. */
const INSTEAD: { [motion in Motion]?: Motion } = {
  run: "walk",
  walk: "run",
  jump: "run",
  crouch_walk: "walk",
};

export class PackCharacter extends THREE.Group {
  /** What is added to it is held. */
  readonly hand = new THREE.Group();
  private readonly figure = new THREE.Group();
  private readonly grip: THREE.Object3D | undefined;
  private readonly suits: Paint[] = [];
  private readonly mixer: THREE.AnimationMixer;
  private readonly size: number;
  private playing: THREE.AnimationAction | undefined;
  private colour = "";
  private speed = 0;
  private climb = 0;

  constructor(
    private readonly glb: GLTF,
    private readonly model: CharacterModel,
    haze: Haze,
  ) {
    super();
    const body = clone(glb.scene);
    body.traverse((part) => {
      if (part instanceof THREE.Mesh) {
        this.paint(part, haze);
      }
    });
    body.updateMatrixWorld();
    const { min, max } = new THREE.Box3().setFromObject(body);
    this.size = max.y - min.y || 1;
    body.position.y -= min.y;
    this.figure.rotation.set(Math.PI / 2, THREE.MathUtils.degToRad(model.turn), 0);
    this.figure.add(body);
    this.add(this.figure, this.hand);
    const hand = model.hand && THREE.PropertyBinding.sanitizeNodeName(model.hand);
    this.grip = hand ? body.getObjectByName(hand) : undefined;
    this.mixer = new THREE.AnimationMixer(body);
  }

  pose(stance: Stance): void {
    const { colour, seconds, fullHeight, height } = stance;
    if (String(colour) !== this.colour) {
      this.colour = String(colour);
      for (const suit of this.suits) {
        suit.recolour([...colour, 255], "normal");
      }
    }
    const speed = stance.moved / Math.max(seconds, 1e-3);
    this.speed = THREE.MathUtils.damp(this.speed, speed, 12, seconds);
    const climb = Math.abs(stance.rose) / Math.max(seconds, 1e-3);
    this.climb = THREE.MathUtils.damp(this.climb, climb, 6, seconds);
    const motion = this.motionOf(stance);
    this.play(motion);
    this.mixer.update(seconds);

    // What the pack has no animation for is done to the whole figure.
    const lacks = (wanted: Motion): boolean => motion === wanted && !this.model.animations[wanted];
    this.figure.scale.setScalar(fullHeight / this.size);
    this.figure.scale.y *= lacks("crouch") || lacks("crouch_walk") ? height / fullHeight : 1;
    this.rotation.y = lacks("dead") ? -Math.PI / 2 : stance.posture === "Hunched" ? 0.25 : 0;

    // The weapon follows the hand's place, but points along the aim.
    this.hand.position.set(18, -10, 0.65 * height);
    if (this.grip) {
      this.worldToLocal(this.grip.getWorldPosition(this.hand.position));
    }
    this.hand.rotation.y = THREE.MathUtils.degToRad(stance.pitch) - 0.4 * stance.recoil;
  }

  private paint(part: THREE.Mesh, haze: Haze): void {
    const source = (part.material as THREE.MeshStandardMaterial).clone();
    // A side's colour replaces that of the material named for it, and otherwise tints all of them.
    if (source.name === this.model.side_material) {
      source.color.setScalar(1);
    }
    const paint = new Paint(source, {
      haze,
      lightmap: undefined,
      light: [1, 1, 1],
      isDefault: false,
    });
    if ((this.model.side_material ?? source.name) === source.name) {
      this.suits.push(paint);
    }
    // Its bounds are those of one pose only.
    Object.assign(part, { material: paint, frustumCulled: false });
  }

  private motionOf({ posture, height, fullHeight }: Stance): Motion {
    const isStill = this.speed < WALKS;
    if (posture === "Lying") {
      return "dead";
    }
    if (height < 0.8 * fullHeight) {
      return isStill ? "crouch" : "crouch_walk";
    }
    if (this.climb > JUMPS) {
      return "jump";
    }
    if (isStill) {
      return this.hand.children.length > 0 ? "aim" : "idle";
    }
    return this.speed < RUNS ? "walk" : "run";
  }

  private play(motion: Motion): void {
    const { animations } = this.model;
    const name = animations[motion] ?? animations[INSTEAD[motion] ?? "idle"] ?? animations.idle;
    const clip = this.glb.animations.find((it) => it.name === name);
    const action = clip && this.mixer.clipAction(clip);
    if (!action || action === this.playing) {
      return;
    }
    action.reset().setLoop(motion === "dead" ? THREE.LoopOnce : THREE.LoopRepeat, Infinity);
    action.clampWhenFinished = true;
    if (this.playing) {
      action.crossFadeFrom(this.playing, FADE_SECONDS);
    }
    this.playing = action.play();
  }
}
