// A simple person made of boxes, who walks, crouches, faces their aim and holds a weapon. X is forward.

import * as THREE from "three";
import type { Posture } from "../generated/records";
import type { Triple } from "../map";
import type { Haze } from "./haze";
import { Paint } from "./paint";

/** In map units, as it stands. */
const HEIGHT = 72;
const THIGH = 17;
const ARM = 22;
/** How far it goes in one step of each leg. */
const STRIDE = 130;
export const SKIN: Triple = [226, 186, 150];
const TROUSERS: Triple = [70, 76, 90];
const VISOR: Triple = [24, 26, 32];

export interface Stance {
  colour: Triple;
  posture: Posture;
  /** Of its head when it stands, and now. */
  fullHeight: number;
  height: number;
  /** In degrees; above 0 looks down. */
  pitch: number;
  /** How far it has moved since the last frame, over the ground and up, and in how many seconds. */
  moved: number;
  rose: number;
  seconds: number;
  /** From 1 as it attacks, to 0. */
  recoil: number;
}

/** A box of a size, with its middle at a place. */
export function box(size: Triple, place: Triple, paint: Paint): THREE.Mesh {
  return new THREE.Mesh(new THREE.BoxGeometry(...size).translate(...place), paint);
}

export class Character extends THREE.Group {
  /** What is added to it is held. */
  readonly hand = new THREE.Group();
  private readonly suit: Paint;
  private readonly figure = new THREE.Group();
  private readonly torso = new THREE.Group();
  private readonly head = new THREE.Group();
  private readonly arms: THREE.Group[] = [];
  private readonly legs: { hip: THREE.Group; knee: THREE.Group }[] = [];
  private colour = "";
  private walked = 0;
  /** From 0 as it stands, to 1 as it runs. */
  private pace = 0;

  constructor(haze: Haze) {
    super();
    const [suit, skin, trousers, visor] = [[255, 255, 255] as Triple, SKIN, TROUSERS, VISOR].map(
      (colour) => Paint.plain(colour, haze),
    ) as [Paint, Paint, Paint, Paint];
    this.suit = suit;
    this.head.position.z = 25;
    this.head.add(box([11, 11, 12], [0, 0, 7], skin), box([2, 9, 3], [5, 0, 8], visor));
    this.head.add(box([12, 12, 3], [-0.3, 0, 12], suit));
    this.torso.add(box([11, 19, 26], [0, 0, 12], suit), this.head);
    for (const side of [1, -1]) {
      const arm = new THREE.Group();
      arm.position.set(0, 12 * side, 22);
      arm.add(box([ARM - 4, 5, 5], [ARM / 2 - 4, 0, 0], suit));
      arm.add(box([5, 4.5, 4.5], [ARM - 4, 0, 0], skin));
      this.arms.push(arm);
      this.torso.add(arm);

      const [hip, knee] = [new THREE.Group(), new THREE.Group()];
      hip.position.y = 5 * side;
      knee.position.z = -THIGH;
      knee.add(box([7, 7, THIGH], [0, 0, -THIGH / 2], trousers));
      knee.add(box([11, 7.5, 4], [2, 0, 2 - THIGH], visor));
      hip.add(box([8, 8, THIGH + 2], [0, 0, -THIGH / 2], trousers), knee);
      this.legs.push({ hip, knee });
      this.figure.add(hip);
    }
    this.hand.position.set(ARM - 1, 0, 3);
    this.arms[1]?.add(this.hand);
    this.figure.add(this.torso);
    this.add(this.figure);
  }

  pose(stance: Stance): void {
    const { colour, posture, moved, seconds } = stance;
    if (String(colour) !== this.colour) {
      this.colour = String(colour);
      this.suit.recolour([...colour, 255], "normal");
    }
    this.walked += moved;
    const pace = Math.min(moved / Math.max(seconds, 1e-3) / 150, 1);
    this.pace = THREE.MathUtils.damp(this.pace, pace, 12, seconds);
    const swing = Math.sin((2 * Math.PI * this.walked) / STRIDE) * this.pace;
    const crouch = THREE.MathUtils.clamp(2 - (2 * stance.height) / stance.fullHeight, 0, 1);
    const lean = (posture === "Hunched" ? 0.45 : 0) + 0.8 * crouch;

    this.scale.setScalar(stance.fullHeight / HEIGHT);
    this.poseLegs(swing, 1.35 * crouch);
    this.torso.rotation.y = lean;
    const aim = THREE.MathUtils.degToRad(stance.pitch) - lean;
    this.head.rotation.y = THREE.MathUtils.clamp(aim, -1.2, 0.8);
    this.poseArms(stance, aim, swing);
    if (posture === "Lying") {
      this.figure.rotation.y = -Math.PI / 2;
      this.figure.position.z = 6;
    }
  }

  private poseLegs(swing: number, bend: number): void {
    this.figure.rotation.y = 0;
    this.figure.position.z = 2 * THIGH * Math.cos(bend);
    this.legs.forEach(({ hip, knee }, side) => {
      const own = side === 0 ? swing : -swing;
      hip.rotation.y = 0.6 * own - bend;
      knee.rotation.y = 0.7 * Math.max(0, own) + 2 * bend;
    });
  }

  /** Arms that hold or reach follow the aim, and others hang and swing. */
  private poseArms({ posture, recoil }: Stance, aim: number, swing: number): void {
    const isArmed = this.hand.children.length > 0;
    const reaches = (isArmed || posture === "Hunched" || recoil > 0) && posture !== "Lying";
    this.arms.forEach((arm, side) => {
      const hanging = Math.PI / 2 - 0.6 * (side === 0 ? swing : -swing);
      const inward = isArmed && side === 0 ? -0.8 : 0;
      arm.rotation.set(0, reaches ? aim - 0.4 * recoil : hanging, inward);
    });
  }
}
