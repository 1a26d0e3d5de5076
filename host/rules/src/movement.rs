//! The `[movement]` table of a `game.toml`: a named profile, and changes to it.

use dotbsp_formats::text::suggestion;
use dotbsp_manifest::{Mechanics, Movement};
use std::collections::BTreeMap;
use toml::{Table, Value};

/// The inner table whose fields replace the others on maps of the engine's later games.
const ON_NEWER_MAPS: &str = "version_21";
const FIRST_NEWER_VERSION: u32 = 21;

/// How bodies move in a game, which may depend on the map's version.
#[derive(Debug, Clone, Copy)]
pub struct Profile {
    usual: (Movement, Mechanics),
    on_newer_maps: (Movement, Mechanics),
}

impl Profile {
    pub fn for_map(&self, bsp_version: Option<u32>) -> (Movement, Mechanics) {
        if bsp_version >= Some(FIRST_NEWER_VERSION) {
            self.on_newer_maps
        } else {
            self.usual
        }
    }
}

pub(crate) fn resolve(own: Table) -> Result<Profile, String> {
    let mut usual = with_inherited(own)?;
    let changes = match usual.remove(ON_NEWER_MAPS) {
        None => Table::new(),
        Some(Value::Table(changes)) => changes,
        Some(_) => return Err(in_table(format!("`{ON_NEWER_MAPS}` must be a table"))),
    };
    let mut on_newer_maps = usual.clone();
    on_newer_maps.extend(changes);
    Ok(Profile {
        usual: split(usual)?,
        on_newer_maps: split(on_newer_maps)?,
    })
}

/// One table sets the fields of both types.
fn split(fields: Table) -> Result<(Movement, Mechanics), String> {
    let of_movement = field_names(Movement::default());
    let of_mechanics = field_names(Mechanics::default());
    let mut movement = Table::new();
    let mut mechanics = Table::new();
    for (name, value) in fields {
        if of_movement.contains(&name) {
            movement.insert(name, value);
        } else if of_mechanics.contains(&name) {
            mechanics.insert(name, value);
        } else {
            let known = of_movement.iter().chain(&of_mechanics);
            let known: Vec<&str> = known.map(String::as_str).collect();
            return Err(in_table(format!(
                "unknown field `{name}`; {}",
                suggestion(&name, &known)
            )));
        }
    }
    let explain = |error: toml::de::Error| in_table(error.to_string().trim().replace('\n', " "));
    let movement: Movement = movement.try_into().map_err(explain)?;
    let mechanics: Mechanics = mechanics.try_into().map_err(explain)?;
    match movement.fault().map(String::from).or(mechanics.fault()) {
        Some(fault) => Err(in_table(fault)),
        None => Ok((movement, mechanics)),
    }
}

/// Lays a table over the profile that its `like` names.
fn with_inherited(mut own: Table) -> Result<Table, String> {
    let like = match own.remove("like") {
        None => return Ok(own),
        Some(Value::String(name)) => name.trim().to_lowercase(),
        Some(other) => other.to_string(),
    };
    let mut profiles: BTreeMap<String, Table> =
        toml::from_str(include_str!("../../../rules/movement.toml"))
            .expect("the profiles are tested");
    let Some(profile) = profiles.remove(&like) else {
        let known: Vec<_> = profiles.keys().map(String::as_str).collect();
        return Err(format!(
            "there is no movement profile \"{like}\"; {}",
            suggestion(&like, &known)
        ));
    };
    let mut fields = with_inherited(profile)?;
    fields.extend(own);
    Ok(fields)
}

fn field_names(value: impl serde::Serialize) -> Vec<String> {
    let fields = Table::try_from(value).expect("a struct is a table");
    fields.keys().cloned().collect()
}

fn in_table(fault: String) -> String {
    format!("in [movement], {fault}")
}
