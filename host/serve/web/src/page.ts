// Joins the parts that every player has: hands each what the server says, and draws the frames.

import { Controls } from "./controls";
import type { Packet } from "./generated/records";
import { bindPlayerKeys } from "./keys";
import type { MapData } from "./map";
import type { Ask, Listener } from "./net/connection";
import { readEffect } from "./net/kinds";
import { type Change, changeOf, type Notice } from "./net/protocol";
import { Replica } from "./net/replica";
import { Sounds } from "./sounds";
import { dropCurtain, raiseCurtain } from "./ui/curtain";
import { Hud } from "./ui/hud";
import { type Label, labelsOf, placeLabels } from "./ui/labels";
import { Menu } from "./ui/menu";
import { Messages } from "./ui/messages";
import { isBlind, Situation } from "./ui/situation";
import { showHelp } from "./ui/status";
import { Actors } from "./view/actors";
import { Effects } from "./view/effects";
import { Eyes } from "./view/eyes";
import { Floors } from "./view/floors";
import { Hands } from "./view/hands";
import { time } from "./view/paint";
import type { Scenery } from "./view/scenery";
import type { Stage } from "./view/stage";
import { Walls } from "./view/walls";

/** What a designer has beyond a player. */
export interface Tools {
  /** The snapshot has come. */
  begin(): void;
  take(tick: number, change: Change): void;
  notice(notice: Notice): void;
  /** Called in each frame, before it is drawn. */
  update(): void;
  labels(): Label[];
}

export class Page implements Listener {
  tools: Tools | undefined;
  readonly replica = new Replica();
  readonly controls: Controls;
  readonly actors: Actors;
  readonly sounds: Sounds;
  readonly messages: Messages;
  readonly menu: Menu;
  readonly hud: Hud;
  private readonly situation: Situation;
  private readonly effects: Effects;
  private readonly walls: Walls;
  private readonly eyes: Eyes;
  private readonly hands: Hands;
  private drawnAt = performance.now();

  constructor(
    map: MapData,
    readonly stage: Stage,
    readonly scenery: Scenery,
    private readonly ask: Ask,
  ) {
    const { replica } = this;
    const { manifest } = map;
    const floors = new Floors(scenery);
    this.controls = new Controls(stage.renderer.domElement, ask);
    this.actors = new Actors(manifest, replica, stage, scenery, floors);
    this.effects = new Effects(manifest.environment, replica, stage, scenery.lightmap);
    this.walls = new Walls(manifest, replica);
    this.eyes = new Eyes(replica, this.controls, this.walls, floors);
    this.hands = new Hands(manifest, replica, stage, scenery, floors);
    this.sounds = new Sounds(manifest, replica);
    this.messages = new Messages(replica, ask);
    this.menu = new Menu(replica, ask);
    this.hud = new Hud(manifest, replica);
    this.situation = new Situation(replica);
    stage.renderer.domElement.addEventListener("webglcontextlost", () =>
      this.stop(
        "The browser has stopped the 3D view",
        "Its graphics context was lost. Reload the page, and you keep your seat.",
      ),
    );
  }

  packet([tick, records]: Packet): void {
    this.replica.clock.hear(tick);
    const changes = records.map(changeOf);
    for (const change of changes) {
      this.take(tick, change);
    }
    if (changes[0]?.type === "Begin") {
      bindPlayerKeys(this, this.ask);
      this.tools?.begin();
      this.stage.renderer.setAnimationLoop(() => this.draw());
      raiseCurtain();
    }
  }

  notice(notice: Notice): void {
    const { clock } = this.replica;
    if (notice.welcome) {
      this.replica.me = notice.welcome;
    } else if (notice.clock) {
      clock.set(notice.clock.tick, notice.clock.is_paused || notice.clock.is_held);
      this.situation.isPaused = notice.clock.is_paused;
      this.situation.isHeld = notice.clock.is_held;
    } else if (notice.alive !== undefined) {
      clock.hear(notice.alive);
    } else if (notice.silent !== undefined) {
      this.situation.isServerSilent = notice.silent;
    } else if (notice.refused) {
      this.messages.hint(notice.refused);
    } else if (notice.face) {
      this.controls.face(notice.face);
    } else if (notice.carried !== undefined) {
      this.controls.carry(notice.carried);
    }
    this.tools?.notice(notice);
  }

  closed(why: string): void {
    if (why) {
      this.stop("The server has turned this page away", `${why}. Reload to try again.`);
    } else {
      this.stop("The server has gone", "Start dotbsp serve again, and open the address it prints.");
    }
  }

  /** Only the first reason is shown. */
  stop(headline: string, detail: string): void {
    this.stage.renderer.setAnimationLoop(null);
    this.controls.letGo();
    this.sounds.isMuted = true;
    this.sounds.update(this.stage.camera, 0);
    dropCurtain(headline, detail);
  }

  private take(tick: number, change: Change): void {
    const couldFly = this.replica.own.flies;
    this.replica.take(tick, change);
    this.actors.take(change);
    this.tools?.take(tick, change);
    if (change.type === "Round") {
      this.effects.startRound();
    } else if (change.type === "Own" && this.replica.own.flies !== couldFly) {
      this.controls.fly(couldFly ? undefined : this.stage.camera.position.clone());
    } else if (change.type === "Event") {
      this.messages.take(change.value);
      this.situation.take(change.value);
    } else if (change.type === "Effect" || change.type === "PassingEffect") {
      const effect = readEffect(change.value[1]);
      if (effect) {
        this.effects.take(effect, change.type === "PassingEffect");
        if (effect.kind === "animation") {
          this.actors.animations.set(effect.entity, effect);
        }
        this.sounds.take(effect);
        this.hud.take(effect);
      }
      if (effect?.kind === "attack") {
        this.replica.noteAttack(effect.entity, effect.since);
      }
    }
  }

  private draw(): void {
    const { stage, replica, controls } = this;
    const seconds = Math.min((performance.now() - this.drawnAt) / 1000, 0.25);
    this.drawnAt = performance.now();
    controls.update(seconds);
    const { matrix, isFirstPerson } = this.eyes.view();
    const isFlying = controls.flight !== undefined;
    const isDark = isBlind(replica) && !isFlying;
    stage.lookFrom(matrix);
    this.actors.update(isFirstPerson ? replica.me : undefined, seconds);
    this.hands.update(isFirstPerson);
    this.effects.update(isFlying);
    this.tools?.update();
    time.seconds = replica.clock.secondsSince(0);
    this.scenery.lightmap?.update(stage.renderer, time.seconds);
    stage.draw(isDark);
    this.effects.screen.glow();

    this.sounds.update(stage.camera, seconds);
    this.messages.update();
    this.hud.update();
    this.menu.update();
    this.situation.update(isFlying);
    const labels = [...labelsOf(replica), ...(this.tools?.labels() ?? [])];
    placeLabels(stage.camera, this.walls, isDark ? [] : labels);
    showHelp(controls, this.tools !== undefined);
  }
}
