//! Adds the roles that a game's plugins infer. What a row or a zone has placed always stands.

use crate::map::{FAR, Map};
use crate::{Error, Result, regions, roles};
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{GENERIC_SPAWN, Inferred, Manifest, RolePlace};
use dotbsp_plugin::inference::{Inferences, InferredPlace};
use dotbsp_plugin::regions::Regions;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The error names the plugin that failed.
type Infer = dyn Fn(&Manifest, Regions) -> std::result::Result<Inferences, String> + Send + Sync;

/// A plugin that may infer roles.
#[derive(Clone)]
pub struct Inferrer {
    pub plugin: String,
    /// It is asked only if one of these has no place.
    pub roles: Vec<String>,
    pub infer: Arc<Infer>,
}

/// Returns the reasons why roles could not be inferred.
pub(crate) fn add_roles(
    inferrers: &[Inferrer],
    map: &Map,
    manifest: &mut Manifest,
) -> Result<Vec<String>> {
    let mut unsuited = Vec::new();
    for Inferrer {
        plugin,
        roles,
        infer,
    } in inferrers
    {
        let own = manifest.roles.iter().filter(|place| !place.borrowed);
        let placed = BTreeSet::from_iter(own.map(|place| place.role.clone()));
        if roles.iter().all(|role| placed.contains(role)) {
            continue;
        }
        let inferences = infer(manifest, regions::of_map(manifest)).map_err(Error::Plugin)?;
        unsuited.extend(inferences.unsuited);
        for inferred in inferences.roles {
            let role = inferred.role.to_lowercase();
            if placed.contains(&role) {
                continue;
            }
            let fault = |what| {
                Error::Plugin(format!(
                    "the plugin \"{plugin}\" gives the role {role} to {what}"
                ))
            };
            let Some(mut place) = place_of(map, manifest, &role, inferred.place).map_err(fault)?
            else {
                continue;
            };
            place.inferred = Some(Inferred {
                plugin: plugin.clone(),
                evidence: inferred.evidence,
            });
            manifest
                .roles
                .retain(|other| !(other.borrowed && other.role == role));
            manifest.roles.push(place);
        }
    }
    Ok(unsuited)
}

/// A line for each guess. One that covers several places is given once.
pub(crate) fn summary(manifest: &Manifest) -> Vec<String> {
    let guesses = manifest
        .roles
        .iter()
        .filter_map(|place| Some((&place.role, &place.inferred.as_ref()?.evidence)));
    let mut guesses = Vec::from_iter(guesses);
    guesses.dedup_by_key(|(_, evidence)| *evidence);
    Vec::from_iter(
        guesses
            .iter()
            .map(|(role, evidence)| format!("inferred {role}: {evidence}")),
    )
}

/// Gives an entity its role, unless a row has claimed it. The error says what is wrong with the place.
fn place_of(
    map: &Map,
    manifest: &mut Manifest,
    role: &str,
    place: InferredPlace,
) -> std::result::Result<Option<RolePlace>, String> {
    match place {
        InferredPlace::Entity(number) => {
            let entity = manifest.entities.get_mut(number);
            let entity = entity.ok_or_else(|| format!("entity {number}, and there is none"))?;
            if entity
                .role
                .as_deref()
                .is_some_and(|role| role != GENERIC_SPAWN)
            {
                return Ok(None);
            }
            entity.role = Some(role.to_owned());
            Ok(Some(roles::at_entity(map, entity, role)))
        }
        InferredPlace::Box([a, b]) => {
            let is_in_the_world =
                |corner: glam::Vec3| corner.abs().cmple(glam::Vec3::splat(FAR)).all();
            if !is_in_the_world(a) || !is_in_the_world(b) {
                return Err(format!("a box from {a} to {b}, which is outside any map"));
            }
            Ok(Some(roles::in_box(Bounds(a.min(b), a.max(b)), role)))
        }
        _ => Ok(None),
    }
}
