//! The map's stand-in sounds and soundscapes, each a positional player.

use crate::source::Source;
use crate::space::Space;
use dotbsp_manifest::{Manifest, Sound};
use dotbsp_world::EntityId;
use dotbsp_world::kinds::effects::{self, KnownEffect};
use dotbsp_world::replicate::{Playing, Replica};
use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{
    AudioStream, AudioStreamMp3, AudioStreamOggVorbis, AudioStreamPlayer3D, AudioStreamWav,
};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How far a sound carries if neither its effect nor the manifest says, in map units.
const RADIUS: f32 = 1250.0;
/// Multiplies every volume, so that several sounds at once do not clip.
const LOUDNESS: f32 = 0.4;

pub struct Sounds {
    manifest: Rc<Manifest>,
    folder: Gd<Node3D>,
    /// Numbered as in the manifest; `None` is silence.
    streams: Vec<Option<Gd<AudioStream>>>,
    voices: BTreeMap<Key, Voice>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Of(EntityId, String),
    Layer(usize),
}

struct Voice {
    player: Gd<AudioStreamPlayer3D>,
    follows: Option<EntityId>,
    /// The sound's own, which the map's volume multiplies.
    loudness: f32,
    /// The volume fades from the first to the second, between two times.
    volume: [(f64, f32); 2],
    /// When it is over, or for a layer that comes and goes, when it comes again.
    ends: f64,
    every: Option<f32>,
}

impl Sounds {
    pub fn new(source: &Source, manifest: Rc<Manifest>, folder: Gd<Node3D>) -> Self {
        let mut decoded = BTreeMap::new();
        let streams = manifest.sounds.iter().map(|sound| {
            let name = sound.file.as_ref()?;
            let is_looped = sound.looped;
            let decode = || stream(name, &source.sounds[name], is_looped);
            decoded
                .entry((name, is_looped))
                .or_insert_with(decode)
                .clone()
        });
        Self {
            streams: streams.collect(),
            manifest,
            folder,
            voices: BTreeMap::new(),
        }
    }

    pub fn stop_all(&mut self) {
        self.stop(|_| true);
    }

    /// `known` is what `playing` holds. Kinds that are not sounds are passed over.
    pub fn take(&mut self, playing: &Playing, known: KnownEffect, replica: &Replica) {
        let entity = playing.effect.entity;
        let rate = replica.rate().unwrap_or(1.0);
        let since = playing.since.0 as f64 / rate;
        let now = replica.tick().0 as f64 / rate;
        match known {
            KnownEffect::Soundscape(soundscape) => self.enter(&soundscape.soundscape, now),
            KnownEffect::Sound(sound) if playing.effect.on => {
                let key = Key::Of(entity, sound.sound.clone());
                self.stop(|other| *other == key);
                let source = replica.things().get(&entity).and_then(|state| state.source);
                if let Some(voice) = self.start(playing, &sound, source, since, now) {
                    self.voices.insert(key, voice);
                }
            }
            KnownEffect::Sound(sound) => {
                if let Some(voice) = self.voices.get_mut(&Key::Of(entity, sound.sound)) {
                    let faded = end_of_fade(since, sound.fade);
                    voice.volume = [(since, voice.volume_at(since)), (faded, 0.0)];
                    voice.ends = voice.ends.min(faded);
                }
            }
            KnownEffect::SoundChange(change) => {
                let Some(voice) = self.voices.get_mut(&Key::Of(entity, change.sound)) else {
                    return;
                };
                if let Some(volume) = finite(change.volume) {
                    let faded = end_of_fade(since, change.fade);
                    voice.volume = [(since, voice.volume_at(since)), (faded, volume)];
                }
                if let Some(pitch) = finite(change.pitch) {
                    voice.player.set_pitch_scale(pitch.clamp(0.1, 4.0));
                }
            }
            _ => {}
        }
    }

    pub fn update(&mut self, replica: &Replica, tick: u64) {
        let now = tick as f64 / replica.rate().unwrap_or(1.0);
        let space = Space::local(self.manifest.metres_per_unit);
        self.voices.retain(|_, voice| {
            let pose = voice.follows.map(|id| replica.pose(id, tick as f64));
            if let Some(pose) = pose.flatten() {
                voice.player.set_position(space.point(pose.origin));
            }
            let volume = voice.loudness * voice.volume_at(now);
            voice.player.set_volume_linear(volume.clamp(0.0, 1.0));
            let is_due = now >= voice.ends;
            if let Some(every) = voice.every
                && is_due
                && voice.player.is_inside_tree()
            {
                voice.ends = now + f64::from(every);
                voice.player.play();
            }
            let is_orphan = voice.ends.is_infinite() && pose == Some(None);
            let is_over = voice.every.is_none() && (is_due || is_orphan);
            if is_over {
                voice.player.queue_free();
            }
            !is_over
        });
    }

    /// `source` is the entity's index in the manifest. `since` and `now` are in seconds.
    fn start(
        &mut self,
        playing: &Playing,
        sound: &effects::Sound,
        source: Option<u32>,
        since: f64,
        now: f64,
    ) -> Option<Voice> {
        let number = self.number_of(source, &sound.sound)?;
        let Sound { looped, radius, .. } = *self.manifest.sounds.get(number)?;
        // A peer that joins late does not play a single sound that began before it came.
        if !looped && now - since >= 0.5 {
            return None;
        }
        let radius = finite(sound.radius).or(radius).unwrap_or(RADIUS);
        let mut voice = self.voice(number, radius, now)?;
        let pitch = finite(sound.pitch).unwrap_or(1.0).clamp(0.1, 4.0);
        let space = Space::local(self.manifest.metres_per_unit);
        voice.player.set_pitch_scale(pitch);
        voice.player.set_position(space.point(playing.origin));
        voice.ends = now + (voice.ends - now) / f64::from(pitch);
        let volume = finite(sound.volume).unwrap_or(1.0);
        voice.volume = [(since, 0.0), (end_of_fade(since, sound.fade), volume)];
        voice.follows = Some(sound.source.unwrap_or(playing.effect.entity));
        Some(voice)
    }

    fn enter(&mut self, name: &str, now: f64) {
        self.stop(|key| matches!(key, Key::Layer(_)));
        let manifest = self.manifest.clone();
        let mut soundscapes = manifest.soundscapes.iter();
        let soundscape = soundscapes.find(|it| it.name.eq_ignore_ascii_case(name));
        for (at, layer) in soundscape.iter().flat_map(|it| &it.layers).enumerate() {
            if let Some(mut voice) = self.voice(layer.sound as usize, 0.0, now) {
                voice.volume = [(now, layer.volume); 2];
                voice.every = layer.every;
                voice.ends += f64::from(layer.every.unwrap_or_default());
                self.voices.insert(Key::Layer(at), voice);
            }
        }
    }

    /// A radius of 0 is everywhere.
    fn voice(&mut self, number: usize, radius: f32, now: f64) -> Option<Voice> {
        let stream = self.streams.get(number)?.as_ref()?;
        let sound = &self.manifest.sounds[number];
        let seconds = if sound.looped {
            f64::INFINITY
        } else {
            stream.get_length()
        };
        let mut player = AudioStreamPlayer3D::new_alloc();
        player.set_stream(stream);
        player.set_attenuation_model(AttenuationModel::DISABLED);
        player.set_max_distance(radius.max(0.0) * self.manifest.metres_per_unit);
        player.set_panning_strength(f32::from(radius > 0.0));
        player.set_autoplay(true);
        self.folder.add_child(&player);
        Some(Voice {
            player,
            follows: None,
            loudness: LOUDNESS * sound.volume,
            volume: [(now, 1.0); 2],
            ends: now + seconds,
            every: None,
        })
    }

    /// A sound's index in the manifest: through the entity's key that names it, or else by its name.
    fn number_of(&self, source: Option<u32>, name: &str) -> Option<usize> {
        let entity = source.and_then(|index| self.manifest.entities.get(index as usize));
        let by_key = entity.and_then(|entity| {
            let names_it = |key: &str| {
                let mut keys = entity.keys.iter();
                keys.any(|(own, text)| own.eq_ignore_ascii_case(key) && text == name)
            };
            Some(entity.sounds.iter().find(|(key, _)| names_it(key))?.1 as usize)
        });
        let mut sounds = self.manifest.sounds.iter();
        by_key.or_else(|| sounds.position(|sound| sound.name.eq_ignore_ascii_case(name)))
    }

    fn stop(&mut self, is_meant: impl Fn(&Key) -> bool) {
        for (_, mut voice) in self.voices.extract_if(.., |key, _| is_meant(key)) {
            voice.player.queue_free();
        }
    }
}

impl Voice {
    fn volume_at(&self, time: f64) -> f32 {
        let [(start, from), (end, to)] = self.volume;
        if time < end {
            from + (to - from) * ((time - start) / (end - start)).max(0.0) as f32
        } else {
            to
        }
    }
}

fn finite(number: Option<f32>) -> Option<f32> {
    number.filter(|number| number.is_finite())
}

fn end_of_fade(start: f64, seconds: Option<f32>) -> f64 {
    start + f64::from(finite(seconds).unwrap_or_default())
}

fn stream(name: &str, bytes: &PackedByteArray, is_looped: bool) -> Option<Gd<AudioStream>> {
    let mut stream: Gd<AudioStream> = match name.rsplit_once('.')?.1 {
        "ogg" => AudioStreamOggVorbis::load_from_buffer(bytes)?.upcast(),
        "mp3" => AudioStreamMp3::load_from_buffer(bytes)?.upcast(),
        _ => {
            let mut wav = AudioStreamWav::load_from_buffer(bytes)?;
            let frames = wav.get_length() * f64::from(wav.get_mix_rate());
            wav.set_loop_end(frames.round() as i32);
            wav.set_loop_mode(if is_looped {
                LoopMode::FORWARD
            } else {
                LoopMode::DISABLED
            });
            return Some(wav.upcast());
        }
    };
    stream.set("loop", &is_looped.to_variant());
    Some(stream)
}
