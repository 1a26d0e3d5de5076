//! The places that have a role, and who is at them.

use crate::collide::{Aabb, Region};
use crate::{Entity, World};
use dotbsp_manifest::{Manifest, Treatment};
use dotbsp_plugin::component::{EntityId, Pose, Site, Space, World as _};
use dotbsp_plugin::game::HookCall;
use glam::{DVec3, Vec3};

/// Around a marker, which has no size of its own.
const MARKER: [Vec3; 2] = [Vec3::new(-48.0, -48.0, -64.0), Vec3::new(48.0, 48.0, 72.0)];

/// A place with a role that a body can be in.
#[derive(Debug)]
pub struct Zone {
    /// Among the blueprint's roles.
    number: usize,
    bounds: Aabb,
    /// The volume whose real shape counts while it exists.
    volume: Option<u32>,
}

pub(crate) fn zones(manifest: &Manifest) -> Vec<Zone> {
    let zones = manifest
        .roles
        .iter()
        .enumerate()
        .filter_map(|(number, place)| {
            let entity = place
                .entity
                .and_then(|index| manifest.entities.get(index as usize));
            let volume = match entity.map(|entity| entity.treatment) {
                Some(Treatment::Volume) => place.entity,
                None | Some(Treatment::Destination | Treatment::Point) => None,
                Some(_) => return None,
            };
            let bounds = place
                .bounds
                .map_or(MARKER.map(|corner| place.origin + corner), |bounds| {
                    [bounds.0, bounds.1]
                });
            Some(Zone {
                number,
                bounds: bounds.into(),
                volume,
            })
        });
    zones.collect()
}

impl World {
    pub(crate) fn sites_of(&self, role: &str) -> Vec<Site> {
        let mut live = Vec::from_iter(
            self.entities()
                .into_iter()
                .filter(|entity| entity.enabled && !entity.is_dying),
        );
        live.sort_by_key(|entity| entity.source);
        let mut sites = Vec::new();
        for (number, place) in self.blueprint.roles.iter().enumerate() {
            match place.entity {
                _ if !place.role.eq_ignore_ascii_case(role) => {}
                None => sites.push(self.site(number, None)),
                source => {
                    let from = live.partition_point(|entity| entity.source < source);
                    let copies = live[from..]
                        .iter()
                        .take_while(|entity| entity.source == source);
                    sites.extend(copies.map(|entity| self.site(number, Some(entity))));
                }
            }
        }
        sites
    }

    /// Tells the games of each zone that a body has come into or left. `volumes` are those that it touches.
    pub(crate) fn visit_zones(
        &mut self,
        id: EntityId,
        hull: &Aabb,
        travelled: DVec3,
        volumes: &[EntityId],
    ) {
        if self.games.is_empty() {
            return;
        }
        let (blueprint, swept) = (self.blueprint.clone(), hull.swept(-travelled));
        let mut now = Vec::new();
        for zone in &blueprint.zones {
            let is_it = |entity: &Entity| zone.volume.is_some() && entity.source == zone.volume;
            let touched = volumes
                .iter()
                .copied()
                .find(|&volume| self.entity(volume).is_some_and(is_it));
            let is_inside = match touched {
                Some(volume) => self.admits(volume, id),
                // A trigger that fires once has gone before the second player arrives.
                None => {
                    zone.bounds.touches(&swept)
                        && !self
                            .entities_in(&Region::Box(zone.bounds))
                            .into_iter()
                            .any(is_it)
                }
            };
            now.extend(is_inside.then_some((zone.number, touched)));
        }
        let Some(body) = self.entity(id).and_then(|player| player.body.as_ref()) else {
            return;
        };
        let numbers = Vec::from_iter(now.iter().map(|(number, _)| *number));
        if body.zones == numbers {
            return;
        }
        let former = body.zones.clone();
        self.body_mut(id)
            .into_iter()
            .for_each(|body| body.zones.clone_from(&numbers));
        for &number in former.iter().filter(|number| !numbers.contains(number)) {
            let site = self.site(number, None);
            self.tell_games(|| HookCall::Exited(id, site));
        }
        for (number, volume) in now
            .into_iter()
            .filter(|(number, _)| !former.contains(number))
        {
            let site = self.site(number, volume.and_then(|volume| self.entity(volume)));
            self.tell_games(|| HookCall::Entered(id, site));
        }
    }

    fn admits(&mut self, volume: EntityId, player: EntityId) -> bool {
        let filter = self.find(self.key(volume, "filtername")).first().copied();
        filter.is_none_or(|filter| self.passes(filter, Some(player), None) != Some(false))
    }

    /// With no entity given, it is the first that is left of the place's own.
    fn site(&self, number: usize, entity: Option<&Entity>) -> Site {
        let place = &self.blueprint.roles[number];
        let own = || {
            self.entities()
                .into_iter()
                .find(|entity| entity.source == place.entity && !entity.is_dying)
        };
        let entity = entity.or_else(|| place.entity.and_then(|_| own()));
        let bounds = entity.map_or(place.bounds.map(|bounds| [bounds.0, bounds.1]), |entity| {
            self.bounds(entity.id)
        });
        let pose = entity.map_or(Pose::new(place.origin, place.angles), |entity| entity.pose);
        let floor = bounds
            .filter(|_| place.bounds.is_some() && entity.is_none_or(|entity| !entity.is_solid()));
        Site {
            role: place.role.clone(),
            number,
            entity: entity.map(|entity| entity.id),
            pose: floor.map_or(pose, |[low, high]| {
                pose.with_origin(low.midpoint(high).with_z(low.z))
            }),
            bounds,
        }
    }
}
