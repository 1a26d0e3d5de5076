//! The map's stand-in sounds and soundscapes, each a positional player.

use super::{number_of, text_of, value_of};
use crate::source::Source;
use crate::space::Space;
use dotbsp_manifest::{Manifest, Sound};
use dotbsp_world::replicate::{Playing, Record, Replica};
use dotbsp_world::{EntityId, Value};
use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::audio_stream_wav::LoopMode;
use godot::classes::{
    AudioStream, AudioStreamMp3, AudioStreamOggVorbis, AudioStreamPlayer3D, AudioStreamWav,
};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How far a sound carries if nothing says, in map units.
const RADIUS: f32 = 1250.0;
/// Leaves room for several at once.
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
            let (name, is_looped) = (sound.file.as_ref()?, sound.looped);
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

    pub fn take(&mut self, record: &Record, replica: &Replica) {
        let playing = match record {
            Record::Begin(..) => return self.stop(|_| true),
            Record::Effect(_, playing) => playing,
            _ => return,
        };
        let (effect, rate) = (&playing.effect, replica.rate().unwrap_or(1.0));
        let [since, now] = [playing.since, replica.tick()].map(|tick| tick.0 as f64 / rate);
        let key = Key::Of(effect.entity, text_of(effect, "sound").to_owned());
        let faded = since + f64::from(number_of(effect, "fade").unwrap_or_default());
        match (effect.kind.as_str(), self.voices.get_mut(&key)) {
            ("soundscape", _) => self.enter(text_of(effect, "soundscape"), now),
            ("sound_change", Some(voice)) => {
                if let Some(volume) = number_of(effect, "volume") {
                    voice.volume = [(since, voice.volume_at(since)), (faded, volume)];
                }
                if let Some(pitch) = number_of(effect, "pitch") {
                    voice.player.set_pitch_scale(pitch.clamp(0.1, 4.0));
                }
            }
            ("sound", Some(voice)) if !effect.on => {
                voice.volume = [(since, voice.volume_at(since)), (faded, 0.0)];
                voice.ends = voice.ends.min(faded);
            }
            ("sound", _) if effect.on => {
                self.stop(|known| *known == key);
                let source = replica
                    .things()
                    .get(&effect.entity)
                    .and_then(|it| it.source);
                let voice = self.start(playing, source, [since, faded, now]);
                self.voices.extend(voice.map(|voice| (key, voice)));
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
            if let Some(every) = voice
                .every
                .filter(|_| is_due && voice.player.is_inside_tree())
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

    /// `times` are when it started, when it has faded in, and now.
    fn start(&mut self, playing: &Playing, source: Option<u32>, times: [f64; 3]) -> Option<Voice> {
        let (effect, [since, faded, now]) = (&playing.effect, times);
        let number = self.number_of(source, text_of(effect, "sound"))?;
        let Sound { looped, radius, .. } = *self.manifest.sounds.get(number)?;
        // A joiner does not hear what is nearly over.
        (looped || now - since < 0.5).then_some(())?;
        let radius = number_of(effect, "radius").or(radius).unwrap_or(RADIUS);
        let mut voice = self.voice(number, radius, now)?;
        let pitch = number_of(effect, "pitch").unwrap_or(1.0).clamp(0.1, 4.0);
        let space = Space::local(self.manifest.metres_per_unit);
        voice.player.set_pitch_scale(pitch);
        voice.player.set_position(space.point(playing.origin));
        voice.ends = now + (voice.ends - now) / f64::from(pitch);
        voice.volume = [
            (since, 0.0),
            (faded, number_of(effect, "volume").unwrap_or(1.0)),
        ];
        voice.follows = Some(match value_of(effect, "source") {
            Some(&Value::Entity(source)) => source,
            _ => effect.entity,
        });
        Some(voice)
    }

    fn enter(&mut self, name: &str, now: f64) {
        self.stop(|key| matches!(key, Key::Layer(_)));
        let manifest = self.manifest.clone();
        let mut soundscapes = manifest.soundscapes.iter();
        let soundscape = soundscapes.find(|it| it.name.eq_ignore_ascii_case(name));
        for (at, layer) in soundscape.iter().flat_map(|it| &it.layers).enumerate() {
            if let Some(mut voice) = self.voice(layer.sound as usize, 0.0, now) {
                (voice.volume, voice.every) = ([(now, layer.volume); 2], layer.every);
                voice.ends += f64::from(layer.every.unwrap_or_default());
                self.voices.insert(Key::Layer(at), voice);
            }
        }
    }

    /// A radius of 0 is everywhere.
    fn voice(&mut self, number: usize, radius: f32, now: f64) -> Option<Voice> {
        let (stream, sound) = (
            self.streams.get(number)?.as_ref()?,
            &self.manifest.sounds[number],
        );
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
            ends: now
                + if sound.looped {
                    f64::INFINITY
                } else {
                    stream.get_length()
                },
            every: None,
        })
    }

    /// By the key of the entity that names it, or else by its own name.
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
        match time < end {
            true => from + (to - from) * ((time - start) / (end - start)).max(0.0) as f32,
            false => to,
        }
    }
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
