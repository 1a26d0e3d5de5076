//! Which models, sounds and materials an entity names, and under which key.

use crate::entities::{Entity, Pair};
use crate::text::game_path;

/// Characters before a sound's path that only tell the mixer how to play it.
const MIXER_MARKS: &[char] = &['*', '#', '@', '>', '<', '^', ')', '(', '}', '$', '!', '?'];
const SOUND_ENDINGS: &[&str] = &[".wav", ".mp3", ".ogg"];
const MATERIAL_ENDINGS: &[&str] = &[".vmt", ".spr"];
const MATERIAL_KEYS: &[&str] = &[
    "texture",
    "material",
    "ropematerial",
    "spritename",
    "smokematerial",
    "texturename",
    "detailmaterial",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Model,
    /// A file under `sound/`, or the name of a sound script.
    Sound,
    Soundscape,
    Material,
}

#[derive(Debug)]
pub struct Mention<'a> {
    pub kind: Kind,
    /// As the map spells it.
    pub path: &'a str,
    /// The key, or the output whose parameter holds the path.
    pub key: &'a str,
}

pub fn mentions<'a>(entity: &'a Entity) -> impl Iterator<Item = Mention<'a>> {
    let class = entity.class();
    entity.pairs.iter().filter_map(move |pair| {
        let (kind, path) = match pair.link() {
            Some(link) => in_parameter(link.param)?,
            None => (
                by_ending(&pair.value).or_else(|| by_key(class, pair))?,
                &*pair.value,
            ),
        };
        let key = pair.name();
        Some(Mention { kind, path, key })
    })
}

/// A sound as it is looked up.
pub fn sound_name(path: &str) -> String {
    game_path(path.trim().trim_start_matches(MIXER_MARKS))
}

/// A material or texture as it is looked up: no `materials/`, no extension.
pub fn material_name(path: &str) -> String {
    let path = game_path(path);
    let name = path.strip_prefix("materials/").unwrap_or(&path);
    let bare = [".vmt", ".vtf", ".spr"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    bare.unwrap_or(name).to_owned()
}

fn by_ending(value: &str) -> Option<Kind> {
    let value = value.trim_end().as_bytes();
    let ending = &value[value.len().checked_sub(4)?..];
    let among = |list: &[&str]| {
        list.iter()
            .any(|known| ending.eq_ignore_ascii_case(known.as_bytes()))
    };
    let kinds = [
        (&[".mdl"][..], Kind::Model),
        (SOUND_ENDINGS, Kind::Sound),
        (MATERIAL_ENDINGS, Kind::Material),
    ];
    kinds
        .iter()
        .find(|(list, _)| among(list))
        .map(|&(_, kind)| kind)
}

/// Sound scripts and materials have no extension; numbers under these keys are presets.
fn by_key(class: &str, pair: &Pair) -> Option<Kind> {
    if !pair.value.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let key = pair.name().to_ascii_lowercase();
    let plays_message = matches!(class, "ambient_generic" | "func_rotating");
    match key.as_str() {
        "soundscape" => Some(Kind::Soundscape),
        "message" if plays_message => Some(Kind::Sound),
        "noise1" | "noise2" => Some(Kind::Sound),
        key if key.contains("sound") && !key.contains("soundscape") => Some(Kind::Sound),
        key if MATERIAL_KEYS.contains(&key) => Some(Kind::Material),
        _ => None,
    }
}

/// A parameter may be the path itself, or end in one: `message a.wav`, `play a.mp3`.
fn in_parameter(param: &str) -> Option<(Kind, &str)> {
    let path = param.trim_end().rsplit(' ').next()?;
    Some((by_ending(path)?, path))
}
