//! A file for every sound and soundscape that the map names.

use crate::map::{Map, MapEntity};
use crate::originals;
use crate::stand_ins::StandIns;
use dotbsp_formats::assets::{self, Kind, Mention};
use dotbsp_formats::scripts::Layer;
use dotbsp_manifest::{ORIGINAL, Sound, SoundLayer, Soundscape};
use dotbsp_rules::library::Library;
use dotbsp_rules::rows::{SILENCE, SoundRow};
use dotbsp_rules::{Rule, Tier};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub(crate) struct Sounds {
    pub sounds: Vec<Sound>,
    pub soundscapes: Vec<Soundscape>,
    /// For each entity that names sounds: the key and the sound.
    pub of_entity: BTreeMap<u32, Vec<(String, u32)>>,
    known: BTreeMap<(String, bool), u32>,
}

impl Sounds {
    /// `prepared` are the sounds that the game has asked for.
    pub fn gather(map: &Map, prepared: &BTreeSet<String>, stand_ins: &mut StandIns) -> Self {
        let mut all = Self::default();
        for entity in &map.entities {
            for mention in assets::mentions(entity.keys) {
                let name = assets::sound_name(mention.path);
                if mention.kind == Kind::Sound {
                    let sound = all.sound(map, name, is_looped(entity, &mention), stand_ins);
                    all.of_entity
                        .entry(entity.index)
                        .or_default()
                        .push((mention.key.to_owned(), sound));
                } else if mention.kind == Kind::Soundscape
                    && all.soundscapes.iter().all(|known| known.name != name)
                {
                    all.add_soundscape(map, name, stand_ins);
                }
            }
        }
        for name in prepared {
            all.sound(map, name.clone(), false, stand_ins);
        }
        all
    }

    /// With no script, the soundscape's own name is taken for one quiet loop.
    fn add_soundscape(&mut self, map: &Map, name: String, stand_ins: &mut StandIns) {
        let guess = || {
            vec![Layer {
                file: name.clone(),
                volume: 0.3,
                every: None,
            }]
        };
        let layers = map
            .records
            .script(|scripts| scripts.soundscape(&name))
            .unwrap_or_else(guess);
        let layers = layers.into_iter().map(
            |Layer {
                 file,
                 volume,
                 every,
             }| SoundLayer {
                sound: self.sound(map, file, every.is_none(), stand_ins),
                volume,
                every,
            },
        );
        let layers = layers.collect();
        self.soundscapes.push(Soundscape { name, layers });
    }

    fn sound(&mut self, map: &Map, name: String, looped: bool, stand_ins: &mut StandIns) -> u32 {
        *self.known.entry((name.clone(), looped)).or_insert_with(|| {
            let script = map.records.script(|scripts| scripts.sound(&name));
            let rule = rule(map, &name);
            let row = rule.map(|rule| &rule.row);
            let stand_in = row
                .and_then(|row| row.stand_in.as_deref())
                .unwrap_or(&Library::get().sounds[0].id);
            let own = row.and_then(|row| row.file.as_ref());
            let is_silenced =
                stand_in == SILENCE && rule.is_some_and(|it| it.origin.tier != Tier::Default);
            let played = script.as_ref().and_then(|script| script.files.first());
            let original = (own.is_none() && !is_silenced)
                .then(|| originals::sound::read(&map.originals, played.unwrap_or(&name), stand_ins))
                .flatten();
            // What is silent by default stays so under a pack's `*`.
            let art = map.packs.sounds.find(&name, &[stand_in]);
            let art =
                art.filter(|it| !is_silenced && (stand_in != SILENCE || it.origin.pattern != "*"));
            let mut volume = row.and_then(|row| row.volume);
            let file = match (own, &original, art) {
                (Some(own), ..) => Some(stand_ins.own(own)),
                (_, Some(original), _) => Some(original.file.clone()),
                (_, _, Some(art)) => {
                    volume = volume.or(art.row.volume);
                    Some(stand_ins.own(&art.row.file))
                }
                _ if stand_in == SILENCE => None,
                _ => Some(stand_ins.sound(Library::get().sound(stand_in), looped)),
            };
            let level = script.as_ref().and_then(|script| script.level);
            self.sounds.push(Sound {
                name,
                looped: looped && original.as_ref().is_none_or(|it| it.can_loop),
                stand_in: original.map_or(stand_in, |_| ORIGINAL).to_owned(),
                file,
                volume: volume
                    .or(script.and_then(|script| script.volume))
                    .unwrap_or(1.0),
                radius: row.and_then(|row| row.radius).or(level
                    .filter(|level| (1.0..=200.0).contains(level))
                    .map(radius)),
            });
            self.sounds.len() as u32 - 1
        })
    }
}

/// The row for a sound, or else for the file that its script plays.
pub(crate) fn rule<'a>(map: &Map<'a>, name: &str) -> Option<&'a Rule<SoundRow>> {
    let file = map
        .records
        .script(|scripts| scripts.sound(name))
        .and_then(|script| script.files.into_iter().next());
    let of_name = map.rules.sound(name);
    let of_file = file.and_then(|file| map.rules.sound(&file));
    // A default row only guesses from words, and a file's path has the better ones.
    match of_name {
        Some(rule) if rule.origin.tier != Tier::Default => of_name,
        _ => of_file.or(of_name),
    }
}

/// The inverse of the engine's level for a radius: 40 + 20 log10(radius / 36).
fn radius(decibels: f32) -> f32 {
    (36.0 * libm::powf(10.0, (decibels - 40.0) / 20.0)).round()
}

/// Guesses from the key whether a sound loops. Only the sound's file says for certain, and that
/// is seldom at hand.
fn is_looped(entity: &MapEntity, mention: &Mention) -> bool {
    const NOT_LOOPED: i32 = 32;
    let key = mention.key.to_ascii_lowercase();
    match key.as_str() {
        "message" => {
            !entity.keys.class().starts_with("ambient") || !entity.keys.has_flag(NOT_LOOPED)
        }
        _ => {
            key == "noise1"
                || key.contains("move")
                || mention.path.to_ascii_lowercase().contains("loop")
        }
    }
}
