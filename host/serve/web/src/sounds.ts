// The map's stand-in sounds and soundscapes, placed around the camera.

import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import { fetchFile, type Manifest, type Sound } from "./map";
import type { Effect } from "./net/kinds";
import type { Id } from "./net/protocol";
import type { Replica } from "./net/replica";

/** How far a sound carries if neither its effect nor the manifest says. */
const RADIUS = 1250;
/** The most sounds that play at once. */
const VOICES = 64;

interface Voice {
  sound: Sound;
  /** What it follows, and where that last was. A radius of 0 is everywhere. */
  source: Id;
  origin: Vector3;
  radius: number;
  volume: number;
  pitch: number;
  /** For a layer of a soundscape that comes and goes: the seconds between plays, and until the next. */
  every?: number | null;
  wait?: number;
  nodes?: { source: AudioBufferSourceNode; gain: GainNode; pan: StereoPannerNode } | undefined;
}

export class Sounds {
  isMuted = false;
  private readonly context = new AudioContext();
  private readonly buffers = new Map<string, AudioBuffer | undefined>();
  private readonly voices = new Map<string, Voice>();

  constructor(
    private readonly manifest: Manifest,
    private readonly replica: Replica,
  ) {
    // A browser keeps a page silent until it is touched.
    for (const event of ["keydown", "mousedown"]) {
      addEventListener(event, () => this.context.resume());
    }
  }

  /** A sound that cannot be read stays silent. */
  async load(): Promise<void> {
    const files = new Set(this.manifest.sounds.flatMap((sound) => sound.file ?? []));
    const read = async (file: string): Promise<void> => {
      const bytes = await (await fetchFile(file)).arrayBuffer();
      this.buffers.set(file, await this.context.decodeAudioData(bytes));
    };
    await Promise.allSettled([...files].map(read));
  }

  take(effect: Effect): void {
    if (effect.kind === "soundscape") {
      this.enter(effect.data.soundscape);
    } else if (effect.kind === "sound") {
      this.switch(effect);
    } else if (effect.kind === "sound_change") {
      const voice = this.voices.get(keyOf(effect));
      if (voice) {
        voice.volume = effect.data.volume ?? voice.volume;
        voice.pitch = effect.data.pitch ?? voice.pitch;
      }
    }
  }

  update(camera: PerspectiveCamera, seconds: number): void {
    const isSilent =
      this.isMuted || this.replica.clock.isPaused || this.context.state !== "running";
    let playing = 0;
    for (const [key, voice] of this.voices) {
      const isThere = this.replica.entities.has(voice.source);
      if (isThere) {
        voice.origin = this.replica.origin(voice.source);
      }
      const heard = voice.origin.clone().applyMatrix4(camera.matrixWorldInverse);
      const near = voice.radius > 0 ? Math.max(0, 1 - heard.length() / voice.radius) ** 2 : 1;
      const level = isSilent ? 0 : 0.4 * near * voice.volume * voice.sound.volume;
      voice.wait = (voice.wait ?? 0) - seconds;
      if (!isThere && voice.sound.looped) {
        this.stop(key);
      } else if (level > 0 && playing++ < VOICES) {
        voice.nodes ??= voice.wait > 0 ? undefined : this.start(key, voice);
        this.tune(voice, level, voice.radius > 0 ? 0.8 * heard.normalize().x : 0);
      } else {
        this.rest(key, voice);
      }
    }
  }

  private switch(effect: Effect<"sound">): void {
    const { data, entity, on, since, origin } = effect;
    this.stop(keyOf(effect));
    const sound = this.soundOf(entity, data.sound);
    // A page that joins late does not play a single sound that began before it came.
    if (sound && on && (sound.looped || this.replica.clock.secondsSince(since) < 0.5)) {
      this.voices.set(keyOf(effect), {
        sound,
        source: data.source ?? entity,
        origin: new Vector3(...origin),
        radius: data.radius ?? sound.radius ?? RADIUS,
        volume: data.volume ?? 1,
        pitch: data.pitch ?? 1,
      });
    }
  }

  private soundOf(id: Id, name: string): Sound | undefined {
    const entity = this.manifest.entities[this.replica.entities.get(id)?.source ?? -1];
    const [, number = -1] =
      entity?.sounds?.find(([key]) =>
        entity.keys.some(([own, text]) => own.toLowerCase() === key.toLowerCase() && text === name),
      ) ?? [];
    const { sounds } = this.manifest;
    return sounds[number] ?? sounds.find((sound) => sound.name === name.toLowerCase());
  }

  private enter(name: string): void {
    for (const key of [...this.voices.keys()].filter((key) => key.startsWith("layer"))) {
      this.stop(key);
    }
    const soundscape = this.manifest.soundscapes.find((known) => known.name === name.toLowerCase());
    for (const [at, { sound: number, volume, every }] of soundscape?.layers.entries() ?? []) {
      const sound = this.manifest.sounds[number];
      const source = this.replica.me ?? 0;
      const everywhere = { origin: new Vector3(), radius: 0, pitch: 1 };
      if (sound) {
        this.voices.set(`layer ${at}`, { sound, source, volume, every, ...everywhere });
      }
    }
  }

  private start(key: string, voice: Voice): Voice["nodes"] {
    const buffer = this.buffers.get(voice.sound.file ?? "");
    if (!buffer) {
      this.voices.delete(key);
      return undefined;
    }
    const { context } = this;
    const source = new AudioBufferSourceNode(context, { buffer, loop: voice.sound.looped });
    const gain = new GainNode(context);
    const pan = new StereoPannerNode(context);
    source.connect(gain).connect(pan).connect(context.destination);
    source.onended = () => voice.nodes?.source === source && this.rest(key, voice);
    source.start();
    return { source, gain, pan };
  }

  private tune({ nodes, pitch }: Voice, level: number, side: number): void {
    if (nodes) {
      nodes.gain.gain.value = Math.min(level, 1);
      nodes.pan.pan.value = side;
      nodes.source.playbackRate.value = MathUtils.clamp(pitch, 0.1, 4);
    }
  }

  /** Silences a voice. A loop or a layer is kept to be heard again, and any other is dropped. */
  private rest(key: string, voice: Voice): void {
    silence(voice);
    voice.wait = voice.every ?? 0;
    if (!voice.sound.looped && !voice.every) {
      this.voices.delete(key);
    }
  }

  private stop(key: string): void {
    silence(this.voices.get(key));
    this.voices.delete(key);
  }
}

function keyOf({ entity, data }: Effect<"sound" | "sound_change">): string {
  return `${entity} ${data.sound}`;
}

function silence(voice: Voice | undefined): void {
  voice?.nodes?.source.stop();
  voice?.nodes?.pan.disconnect();
  if (voice) {
    voice.nodes = undefined;
  }
}
