//! Parents and children: they move together, and die together.

use crate::bodies::tame;
use crate::{Entity, World};
use dotbsp_plugin::component::{EntityId, Place, Pose, Space, World as _};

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
        self.rebase_course(id);
    }

    /// An entity and all its descendants.
    pub(crate) fn family(&self, id: EntityId) -> impl Iterator<Item = &Entity> {
        let (mut next, mut pending) = (Some(id), Vec::new());
        std::iter::from_fn(move || {
            let member = self.entity(next.take().or_else(|| pending.pop())?)?;
            pending.extend(&member.children);
            Some(member)
        })
    }

    /// If it is a player, its body goes too.
    pub(crate) fn move_to(&mut self, id: EntityId, mut pose: Pose) {
        pose.origin = tame(pose.origin);
        if let Some(body) = self.body_mut(id) {
            body.jump_to(pose.origin);
        }
        self.set_pose_alone(id, pose);
    }

    pub(crate) fn set_pose_alone(&mut self, id: EntityId, pose: Pose) {
        let above = self.parent(id).and_then(|parent| self.pose(parent));
        self.edit(id, |entity| {
            (entity.pose, entity.offset) =
                (pose, above.map_or(pose, |above| pose.relative_to(&above)))
        });
        self.bring_descendants(id);
    }

    /// In its parent's space.
    pub(crate) fn put(&mut self, id: EntityId, place: Place) {
        let above = self.parent(id).and_then(|parent| self.pose(parent));
        let (offset, angles) = (
            Pose::new(tame(place.origin), tame(place.angles)),
            tame(place.angles),
        );
        self.edit(id, |entity| {
            (entity.pose, entity.offset, entity.angles) = (
                above.map_or(offset, |above| above.place(&offset)),
                offset,
                angles,
            )
        });
        self.bring_descendants(id);
    }

    fn bring_descendants(&mut self, root: EntityId) {
        self.index(root);
        let Some(entity) = self.entity(root) else {
            return;
        };
        let mut pending: Vec<_> = entity
            .children
            .iter()
            .map(|&child| (child, entity.pose))
            .collect();
        while let Some((id, above)) = pending.pop() {
            if let Some(child) = self.state.entities.get_mut(id) {
                child.pose = above.place(&child.offset);
                if let Some(body) = &mut child.body {
                    body.walker.origin = child.pose.origin.into();
                }
                // What follows a player, and a player that follows, pushes nothing aside.
                self.state.may_be_stuck |= child.body.is_some()
                    || (child.is_solid()
                        && child.bounds.is_some()
                        && !self.state.moving.contains(&root));
                pending.extend(child.children.iter().map(|&below| (below, child.pose)));
                self.index(id);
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
