//! The `[movement]` table of a `game.toml`: a named profile, and changes to it.

use dotbsp_formats::text::suggestion;
use dotbsp_manifest::Movement;
use std::collections::BTreeMap;
use toml::Table;

pub(crate) fn resolve(mut own: Table) -> Result<Movement, String> {
    let mut profiles: BTreeMap<String, Table> =
        toml::from_str(include_str!("../../../rules/movement.toml"))
            .expect("the profiles are tested");
    let like = own.remove("like").map_or("base".into(), |like| {
        like.as_str()
            .map_or(like.to_string(), |name| name.trim().to_lowercase())
    });
    let Some(mut fields) = profiles.remove(&like) else {
        let known: Vec<_> = profiles.keys().map(String::as_str).collect();
        return Err(format!(
            "there is no movement profile \"{like}\"; {}",
            suggestion(&like, &known)
        ));
    };
    fields.extend(own);
    let movement: Movement = fields
        .try_into()
        .map_err(|error| format!("in [movement], {}", error.message()))?;
    movement
        .fault()
        .map_or(Ok(movement), |fault| Err(format!("in [movement], {fault}")))
}
