//! Who is in which volume. Contact is tested against the real hulls, along the whole move.

use crate::collide::{Aabb, Region};
use crate::space::pieces;
use crate::{Entity, World};
use dotbsp_plugin::component::{Contact, EntityId, Hook, Roles, Solidity};
use glam::DVec3;

impl World {
    /// The volumes that a box is in after a move, or has passed through on the way. Oldest first.
    pub fn volumes_touched(&self, hull: &Aabb, moved: DVec3) -> Vec<EntityId> {
        let volumes = self
            .entities_in(&Region::Box(hull.swept(-moved)))
            .into_iter();
        volumes
            .filter(|volume| volume.is_volume() && self.is_touched(volume, hull, moved))
            .map(|volume| volume.id)
            .collect()
    }

    /// Tells the volumes that a toucher is now in. Those that it has left are told once all have moved.
    pub(crate) fn touch(&mut self, toucher: EntityId, mut volumes: Vec<EntityId>) {
        let Some(entity) = self
            .entity(toucher)
            .filter(|entity| !(volumes.is_empty() && entity.touching.is_empty()))
        else {
            return;
        };
        volumes.retain(|&volume| {
            entity.parent != Some(volume)
                && self
                    .entity(volume)
                    .is_some_and(|volume| volume.parent != Some(toucher))
        });
        let former = entity.touching.clone();
        self.state.leaving.extend(
            former
                .iter()
                .filter(|volume| !volumes.contains(volume))
                .map(|&volume| (volume, toucher)),
        );
        self.edit(toucher, |entity| entity.touching.clone_from(&volumes));
        for volume in volumes {
            if !former.contains(&volume) {
                self.contact(volume, toucher, Contact::Began);
            }
            self.contact(volume, toucher, Contact::Held);
        }
    }

    pub(crate) fn touch_as_mover(&mut self, mover: EntityId) {
        if !self.state.has_volumes_for_all {
            return;
        }
        let solids = self
            .family(mover)
            .filter(|member| member.is_solid())
            .filter_map(|member| Some((member.id, member.bounds?)));
        for (id, bounds) in solids.collect::<Vec<_>>() {
            let mut volumes = self.volumes_touched(&bounds, DVec3::ZERO);
            volumes.retain(|&volume| {
                self.entity(volume)
                    .is_some_and(|volume| volume.solidity == Solidity::VolumeForAll)
            });
            self.touch(id, volumes);
        }
    }

    pub(crate) fn end_touches(&mut self) {
        for (volume, toucher) in std::mem::take(&mut self.state.leaving) {
            self.contact(volume, toucher, Contact::Ended);
        }
    }

    /// For a volume that has just been switched on.
    pub(crate) fn find_occupants(&mut self, id: EntityId) {
        let Some(volume) = self
            .entity(id)
            .filter(|volume| volume.is_volume() && !volume.is_dying)
        else {
            return;
        };
        let inside = self
            .living_hulls()
            .filter(|(_, hull)| self.is_touched(volume, hull, DVec3::ZERO));
        let is_for_all = volume.solidity == Solidity::VolumeForAll;
        let things = volume
            .bounds
            .filter(|_| is_for_all)
            .map(|bounds| self.entities_in(&Region::Box(bounds)));
        let loose = things.into_iter().flatten().filter(|thing| {
            thing.is_loose
                && thing
                    .bounds
                    .is_some_and(|bounds| self.is_touched(volume, &bounds, DVec3::ZERO))
        });
        let new = inside
            .map(|(player, _)| player)
            .chain(loose.map(|thing| thing.id))
            .filter(|&player| {
                self.entity(player)
                    .is_some_and(|player| !player.touching.contains(&id))
            });
        for player in new.collect::<Vec<_>>() {
            self.edit(player, |entity| entity.touching.push(id));
            self.contact(id, player, Contact::Began);
            self.contact(id, player, Contact::Held);
        }
    }

    pub(crate) fn evict_all(&mut self, volume: EntityId) {
        let touchers = self
            .entities()
            .into_iter()
            .filter(|entity| entity.touching.contains(&volume));
        for toucher in touchers.map(|entity| entity.id).collect::<Vec<_>>() {
            self.edit(toucher, |entity| {
                entity.touching.retain(|&other| other != volume)
            });
            self.contact(volume, toucher, Contact::Ended);
        }
    }

    pub(crate) fn contact(&mut self, touched: EntityId, toucher: EntityId, contact: Contact) {
        if self
            .entity(touched)
            .is_some_and(|touched| !touched.is_dying)
        {
            let roles = Roles {
                activator: Some(toucher),
                caller: Some(toucher),
            };
            self.run_hook(touched, roles, Hook::Touched(contact));
        }
    }

    /// A box that began inside and has left does not touch.
    fn is_touched(&self, volume: &Entity, hull: &Aabb, moved: DVec3) -> bool {
        let start = hull.moved(-moved);
        pieces(&self.blueprint, volume, hull.swept(-moved))
            .any(|piece| piece.overlaps(hull) || piece.is_crossed(&start, moved))
    }
}
