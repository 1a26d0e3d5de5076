// Why the player cannot play just now, in words that cannot be missed.

import type { Event } from "../generated/records";
import { readEvent } from "../net/kinds";
import type { Replica } from "../net/replica";
import { byId, fill, make } from "./dom";

/** In seconds: how long the edges of the view stay red after a loss of health. */
const HURT_SECONDS = 0.4;

interface Words {
  headline?: string;
  detail: string;
  /** The class of what is laid over the view. */
  veil?: "blind" | "dead" | "stopped";
}

/** A game without the service for it publishes the fact `blind`. */
export function isBlind(replica: Replica): boolean {
  return replica.own.blind !== null || replica.facts.get(replica.me ?? 0)?.has("blind") === true;
}

export class Situation {
  isPaused = false;
  /** The server's clock waits for a key. */
  isHeld = false;
  isServerSilent = false;
  private killer: string | undefined;
  /** A latecomer who watches has not died. */
  private hasLived = false;
  private health = 0;
  private hurtAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly replica: Replica) {}

  take(sent: Event): void {
    const event = readEvent(sent);
    if (event?.kind === "died" && event.player === this.replica.me) {
      const { killer } = event.data;
      this.killer = killer === event.player ? undefined : this.replica.names.get(killer ?? 0);
    }
  }

  /** One who flies needs a clear view, and so gets no veil. */
  update(isFlying: boolean): void {
    const { clock } = this.replica;
    const health = this.replica.myBody()?.health ?? 0;
    if (health < this.health) {
      this.hurtAt = clock.now();
    }
    this.health = health;
    this.hasLived ||= this.replica.myBody()?.isAlive === true;
    const words = this.words(isFlying);
    const hurt = clock.secondsSince(this.hurtAt) < HURT_SECONDS ? "hurt" : "";
    byId("veil").className = isFlying ? "" : (words?.veil ?? hurt);
    fill("situation", words, () => {
      const headline = words?.headline ? [make("h2", "", words.headline)] : [];
      return words ? [make("div", "", ...headline, words.detail)] : [];
    });
  }

  private words(isFlying: boolean): Words | undefined {
    const { own } = this.replica;
    const body = this.replica.myBody();
    if (this.isServerSilent) {
      const detail = "The game goes on when it does.";
      return { headline: "The server is not answering", detail, veil: "stopped" };
    }
    if (this.isPaused) {
      const detail = "P goes on, and . takes one step.";
      return isFlying ? { detail: `Paused. ${detail}` } : { headline: "Paused", detail };
    }
    if (this.isHeld) {
      const detail = "It begins when you move. Do not linger: this map hurts those who do.";
      return { headline: "The map waits for you", detail, veil: "stopped" };
    }
    if (body && !body.isAlive) {
      return this.wordsForTheDead(isFlying);
    }
    if (isBlind(this.replica) && !isFlying) {
      const detail = own.blind ?? "You cannot see or move until the round begins.";
      return { headline: "You are blindfolded", detail, veil: "blind" };
    }
    if (body?.camera) {
      return { detail: "You are looking through one of the map's cameras." };
    }
    return own.isFrozen ? { detail: "You are held in place for now." } : undefined;
  }

  private wordsForTheDead(isFlying: boolean): Words {
    const { watching } = this.replica.own;
    const cause = this.killer ? `${this.killer} killed you. ` : "";
    if (watching !== null) {
      const detail = `${cause}You watch ${this.replica.nameOf(watching)}. Click for the next.`;
      return this.hasLived ? { headline: "You died", detail } : { detail };
    }
    if (isFlying) {
      return { headline: "You died", detail: `${cause}You can fly about and watch.` };
    }
    return { headline: "You died", detail: `${cause}R asks to respawn.`, veil: "dead" };
  }
}
