//! The places that have a role, and who is at them.

use super::call_hook;
use crate::collide::{Aabb, Region};
use crate::{Entity, Sim, bodies, logic, space};
use dotbsp_manifest::{Manifest, Treatment};
use dotbsp_plugin::component::{EntityId, Pose, Site, Space as _};
use dotbsp_plugin::game::HookCall;
use glam::Vec3;

/// Around a marker, which has no size of its own.
const MARKER: [Vec3; 2] = [Vec3::new(-48.0, -48.0, -64.0), Vec3::new(48.0, 48.0, 72.0)];

/// A place with a role that a body can be in.
#[derive(Debug)]
pub struct Zone {
    /// Among the blueprint's roles.
    number: usize,
    /// Where the map puts it.
    bounds: Aabb,
    kind: ZoneKind,
}

/// An entity is named by its place in the map.
#[derive(Debug, Clone, Copy)]
enum ZoneKind {
    /// A box from the map's own rules, which is always there.
    Box,
    /// The room around a point entity, while that exists.
    Marker(u32),
    /// A volume, by its real shape and wherever it now is.
    Volume(u32),
}

pub(crate) fn zones(manifest: &Manifest) -> Vec<Zone> {
    let mut zones = Vec::new();
    for (number, place) in manifest.roles.iter().enumerate() {
        let treatment =
            |source: u32| Some((source, manifest.entities.get(source as usize)?.treatment));
        let kind = match place.entity.and_then(treatment) {
            None => ZoneKind::Box,
            Some((source, Treatment::Destination | Treatment::Point)) => ZoneKind::Marker(source),
            Some((source, Treatment::Volume)) => ZoneKind::Volume(source),
            Some(_) => continue,
        };
        let bounds = match place.bounds {
            Some(bounds) => [bounds.0, bounds.1],
            None => MARKER.map(|corner| place.origin + corner),
        };
        zones.push(Zone {
            number,
            bounds: bounds.into(),
            kind,
        });
    }
    zones
}

/// The boxes with a role, and the entities that have it and are enabled.
pub(crate) fn sites(sim: &Sim, role: &str) -> Vec<Site> {
    let mut live = sim.entities();
    live.retain(|entity| entity.enabled && !entity.is_dying);
    live.sort_by_key(|entity| entity.source);
    let mut sites = Vec::new();
    for (number, place) in sim.blueprint.roles.iter().enumerate() {
        if !place.role.eq_ignore_ascii_case(role) {
            continue;
        }
        if place.entity.is_none() {
            sites.push(site(sim, number, None));
            continue;
        }
        let first = live.partition_point(|entity| entity.source < place.entity);
        let copies = live[first..]
            .iter()
            .take_while(|entity| entity.source == place.entity);
        sites.extend(copies.map(|entity| site(sim, number, Some(entity))));
    }
    sites
}

/// Keeps a volume's role in force, where the map put it, once the volume has gone.
pub(crate) fn keep_site(sim: &mut Sim, volume: EntityId) {
    if super::role(sim, volume).is_some()
        && let Some(source) = sim.entity(volume).and_then(|entity| entity.source)
    {
        sim.games.state.kept_sites.insert(source);
    }
}

/// For a new round, in which the volumes are built again.
pub(crate) fn forget_kept_sites(sim: &mut Sim) {
    let is_never_rebuilt = |source: &u32| {
        let text = sim.blueprint.entities.get(*source as usize);
        text.is_some_and(|text| sim.blueprint.keeps(&text.classname))
    };
    sim.games.state.kept_sites.retain(is_never_rebuilt);
}

/// For a snapshot of version 1, which does not say why a volume has gone. All count as spent.
pub(crate) fn keep_sites_of_missing_volumes(sim: &mut Sim) {
    for zone in &sim.blueprint.zones {
        if let ZoneKind::Volume(source) = zone.kind
            && !sim.entities.has_copy_of(source)
        {
            sim.games.state.kept_sites.insert(source);
        }
    }
}

/// Whether every zone that a restored body is in is one of this map's.
pub(crate) fn are_zones_known(sim: &Sim) -> bool {
    let is_known = |&number: &usize| sim.blueprint.zones.iter().any(|zone| zone.number == number);
    let bodies = sim
        .entities()
        .into_iter()
        .filter_map(|entity| entity.body.as_ref());
    bodies.flat_map(|body| &body.zones).all(is_known)
}

/// Calls the games' hooks for each zone that a body has come into or left. `swept` is the room
/// that it has moved through, and `volumes` are those that it touches.
pub(crate) fn visit_zones(sim: &mut Sim, id: EntityId, swept: &Aabb, volumes: &[EntityId]) {
    if sim.games.slots.is_empty() {
        return;
    }
    let visited = visited_zones(sim, id, swept, volumes);
    let numbers = Vec::from_iter(visited.iter().map(|(number, _)| *number));
    let former = match bodies::body(sim, id) {
        Some(body) if body.zones != numbers => body.zones.clone(),
        _ => return,
    };
    if let Some(Entity {
        body: Some(body), ..
    }) = sim.entities.get_mut(id)
    {
        body.zones.clone_from(&numbers);
    }
    for &number in former.iter().filter(|number| !numbers.contains(number)) {
        let site = site(sim, number, first_copy(sim, number));
        call_hook(sim, || HookCall::Exited(id, site));
    }
    for (number, volume) in visited {
        if !former.contains(&number) {
            let touched = volume.and_then(|volume| sim.entity(volume));
            let site = site(sim, number, touched.or_else(|| first_copy(sim, number)));
            call_hook(sim, || HookCall::Entered(id, site));
        }
    }
}

/// The number of each zone that a body is in, with the volume if it touches one for that zone.
fn visited_zones(
    sim: &mut Sim,
    id: EntityId,
    swept: &Aabb,
    volumes: &[EntityId],
) -> Vec<(usize, Option<EntityId>)> {
    let blueprint = sim.blueprint.clone();
    let mut visited = Vec::new();
    for zone in &blueprint.zones {
        if let Some(volume) = touched_volume(sim, zone, volumes) {
            if admits(sim, volume, id) {
                visited.push((zone.number, Some(volume)));
            }
        } else if zone.bounds.touches(swept) && counts_by_its_bounds(sim, zone) {
            visited.push((zone.number, None));
        }
    }
    visited
}

fn touched_volume(sim: &Sim, zone: &Zone, volumes: &[EntityId]) -> Option<EntityId> {
    let ZoneKind::Volume(source) = zone.kind else {
        return None;
    };
    let is_it = |&id: &EntityId| {
        sim.entity(id)
            .is_some_and(|volume| volume.source == Some(source))
    };
    volumes.iter().copied().find(is_it)
}

/// Whether being within a zone's bounds is enough to be in it.
fn counts_by_its_bounds(sim: &Sim, zone: &Zone) -> bool {
    match zone.kind {
        ZoneKind::Box => true,
        ZoneKind::Marker(source) => sim.entities.has_copy_of(source),
        // A trigger that fires once has gone before the second player arrives.
        ZoneKind::Volume(source) => {
            let is_still_there = || {
                let here = space::entities_in(sim, &Region::Box(zone.bounds));
                here.iter().any(|entity| entity.source == Some(source))
            };
            sim.games.state.kept_sites.contains(&source) && !is_still_there()
        }
    }
}

/// Whether a volume's filter lets a player through.
fn admits(sim: &mut Sim, volume: EntityId, player: EntityId) -> bool {
    let name = sim
        .entity(volume)
        .and_then(|volume| volume.key("filtername"));
    let Some(&filter) = logic::find(sim, name.unwrap_or_default()).first() else {
        return true;
    };
    logic::passes(sim, filter, Some(player), None) != Some(false)
}

/// The oldest living entity of a place with a role.
fn first_copy(sim: &Sim, number: usize) -> Option<&Entity> {
    let source = sim.blueprint.roles[number].entity?;
    let mut all = sim.entities().into_iter();
    all.find(|entity| entity.source == Some(source) && !entity.is_dying)
}

/// A place with a role as it is now. With no entity, it is as the map has it.
fn site(sim: &Sim, number: usize, entity: Option<&Entity>) -> Site {
    let place = &sim.blueprint.roles[number];
    let (mut pose, bounds) = match entity {
        Some(entity) => (entity.pose, sim.bounds(entity.id)),
        None => (
            Pose::new(place.origin, place.angles),
            place.bounds.map(|bounds| [bounds.0, bounds.1]),
        ),
    };
    // The place to stand in a box or a volume is the middle of its floor.
    let is_hollow = place.bounds.is_some() && entity.is_none_or(|entity| !entity.is_solid());
    if is_hollow && let Some([low, high]) = bounds {
        pose.origin = low.midpoint(high).with_z(low.z);
    }
    Site {
        role: place.role.clone(),
        number,
        entity: entity.map(|entity| entity.id),
        pose,
        bounds,
    }
}
