//! Names of games and maps. Each is safe to use as one component of a path.

use crate::portable::{is_device, is_portable, is_unsafe_in_path, loses_its_end};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;
use std::str::FromStr;

const MAX_NAME: usize = 200;
const ARCHIVE_SUFFIXES: &[&str] = &[".bz2", ".zip", ".7z", ".gma", ".rar", ".gz", ".xz"];

macro_rules! text_types {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    )*};
}

text_types! {
    GameName;
    /// A map's file name in lower case, less `.bsp` and an archive suffix.
    MapId;
    /// The SHA-256 of a map's bytes, in hexadecimal.
    MapHash;
}

/// `<game>/<map>`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MapName {
    pub game: GameName,
    pub id: MapId,
}

/// The game of maps that are stored without one. It needs no plugin.
impl Default for GameName {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for GameName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        if is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= MAX_NAME {
            return Ok(Self(name));
        }
        Err(format!(
            "\"{text}\" cannot name a game: use letters, digits, - and _"
        ))
    }
}

impl MapId {
    /// The id of a file or archive member. What a path cannot hold becomes `_`.
    pub fn of_file(path: &str) -> Result<Self, String> {
        let file = path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(path)
            .trim()
            .to_lowercase();
        let unpacked = ARCHIVE_SUFFIXES
            .iter()
            .find_map(|suffix| file.strip_suffix(suffix))
            .unwrap_or(&file);
        let stem = unpacked.strip_suffix(".bsp").unwrap_or(unpacked);
        stem.replace(is_unsafe_in_path, "_").parse()
    }

    /// The id under which a new map is stored, so that Windows can hold its files: `con` becomes
    /// `con_`, and a last dot becomes `_`. Any other id stays as it is.
    pub fn portable(&self) -> Self {
        let mut id = self.0.clone();
        if is_device(&id) {
            id.insert(id.find('.').unwrap_or(id.len()), '_');
            id.truncate(id.floor_char_boundary(MAX_NAME));
        }
        if loses_its_end(&id) {
            id.pop();
            id.push('_');
        }
        Self(id)
    }
}

impl FromStr for MapId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let id = text.trim().to_lowercase();
        if id.is_empty()
            || id.len() > MAX_NAME
            || id.starts_with('.')
            || id.contains(is_unsafe_in_path)
        {
            return Err(format!("\"{text}\" cannot name a map; rename the file"));
        }
        Ok(Self(id))
    }
}

impl MapHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }

    /// Enough of it to tell maps apart.
    pub fn short(&self) -> &str {
        &self.0[..12]
    }
}

impl FromStr for MapHash {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(Self(text.to_ascii_lowercase()));
        }
        Err(format!("\"{text}\" is not a SHA-256"))
    }
}

impl MapName {
    /// Says which of its two names Windows cannot give to a folder, if one.
    pub fn refusal_on_windows(&self) -> Option<String> {
        let names = [("game", self.game.as_str()), ("map", self.id.as_str())];
        let (kind, name) = names.into_iter().find(|(_, name)| !is_portable(name))?;
        Some(format!(
            "Windows cannot have a folder \"{name}\"; give the {kind} another name"
        ))
    }
}

impl FromStr for MapName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/');
        let (game, id) = parts.ok_or_else(|| format!("\"{text}\" is not GAME/MAP"))?;
        Ok(Self {
            game: game.parse()?,
            id: id.parse()?,
        })
    }
}

impl TryFrom<String> for MapName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<MapName> for String {
    fn from(name: MapName) -> Self {
        name.to_string()
    }
}

impl fmt::Display for MapName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.game, self.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_one_safe_path_component() {
        let cases = [
            ("maps/Shack.360.BSP.bz2", Some("shack.360")),
            ("..\\..\\up.bsp", Some("up")),
            ("a\x1b[2J:b.bsp", Some("a_[2j_b")),
            ("$2000$.bsp", Some("$2000$")),
            ("...bsp", None),
            (".bsp", None),
        ];
        for (path, id) in cases {
            assert_eq!(
                MapId::of_file(path).ok().as_ref().map(MapId::as_str),
                id,
                "{path}"
            );
        }
    }

    #[test]
    fn a_portable_id_is_still_an_id() {
        let longest = format!("nul.{}.b", "a".repeat(MAX_NAME - 6));
        let shortened = format!("nul_.{}_", "a".repeat(MAX_NAME - 6));
        let cases = [
            ("con", "con_"),
            ("aux.360", "aux_.360"),
            ("the_end.", "the_end_"),
            ("conga", "conga"),
            (&longest, &shortened),
        ];
        for (id, portable) in cases {
            let id: MapId = id.parse().unwrap();
            assert_eq!(Ok(id.portable()), portable.parse());
        }
    }
}
