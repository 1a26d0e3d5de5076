//! Parents and children: they move together, and die together.

use crate::World;
use dotbsp_plugin::component::{EntityId, Pose, World as _};

impl World {
    /// A parent's name may be followed by `,attachment`.
    pub(crate) fn find_parent(&self, name: &str) -> Option<EntityId> {
        self.find(name.split(',').next()?).first().copied()
    }

    /// Keeps the pose in the world. Nothing can become its own ancestor.
    pub(crate) fn set_parent(&mut self, id: EntityId, parent: Option<EntityId>) {
        let has_children = self
            .entity(id)
            .is_some_and(|entity| !entity.children.is_empty());
        let mut ancestors = std::iter::successors(parent, |&ancestor| {
            self.parent(ancestor).filter(|_| has_children)
        });
        if ancestors.any(|ancestor| ancestor == id)
            || parent.is_some_and(|parent| !self.is_alive(parent))
        {
            return;
        }
        let above = parent.and_then(|parent| self.pose(parent));
        let entities = &mut self.state.entities;
        let Some(entity) = entities.get_mut(id) else {
            return;
        };
        entity.offset = above.map_or(entity.pose, |above| entity.pose.relative_to(&above));
        if let Some(former) = std::mem::replace(&mut entity.parent, parent)
            .and_then(|former| entities.get_mut(former))
        {
            former.children.retain(|&child| child != id);
        }
        if let Some(parent) = parent.and_then(|parent| entities.get_mut(parent)) {
            parent.children.push(id);
        }
    }

    pub(crate) fn move_to(&mut self, id: EntityId, pose: Pose) {
        let above = self.parent(id).and_then(|parent| self.pose(parent));
        let Some(entity) = self.state.entities.get_mut(id) else {
            return;
        };
        (entity.pose, entity.offset) = (pose, above.map_or(pose, |above| pose.relative_to(&above)));
        let mut pending: Vec<_> = entity.children.iter().map(|&child| (child, pose)).collect();
        while let Some((child, above)) = pending.pop() {
            if let Some(child) = self.state.entities.get_mut(child) {
                child.pose = above.place(&child.offset);
                pending.extend(child.children.iter().map(|&below| (below, child.pose)));
            }
        }
    }

    /// Marks it and its descendants as dying. Players are the game's to remove, so they only lose their parent.
    pub(crate) fn kill_family(&mut self, id: EntityId) {
        if self.state.players.contains(&id) {
            return self.refuse(
                "killing a player entity",
                "players are the game's to remove",
            );
        }
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            self.set_parent(id, None);
            let Some(entity) = self
                .state
                .entities
                .get_mut(id)
                .filter(|entity| !entity.is_dying && !self.state.players.contains(&id))
            else {
                continue;
            };
            entity.is_dying = true;
            pending.append(&mut entity.children);
            self.names.remove(&std::mem::take(&mut entity.name), id);
            self.state.dying.push(id);
            self.tell_watchers(id);
        }
    }
}
