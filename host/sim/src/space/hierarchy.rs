//! Poses and parents: children move with their parent.

use super::index::index_child;
use super::movers::rebase_trajectory;
use super::{index_entity, tame};
use crate::{Entity, Sim};
use dotbsp_plugin::component::{EntityId, Place, Pose};

/// Puts an entity somewhere in the world at once, and its children with it.
pub(crate) fn set_pose(sim: &mut Sim, id: EntityId, pose: Pose) {
    move_to(sim, id, pose);
    rebase_trajectory(sim, id);
}

/// As [`set_pose`], in its parent's space.
pub(crate) fn set_place(sim: &mut Sim, id: EntityId, place: Place) {
    put(sim, id, place);
    rebase_trajectory(sim, id);
}

/// Changes an entity's parent, and leaves it where it is in the world. Nothing can become its own
/// ancestor, or the child of an entity that has been killed.
pub(crate) fn set_parent(sim: &mut Sim, id: EntityId, parent: Option<EntityId>) {
    let mut parent_pose = None;
    if let Some(parent) = parent {
        match sim.entities.living(parent) {
            Some(entity) if !is_in_family(sim, parent, id) => parent_pose = Some(entity.pose),
            _ => return,
        }
    }
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    entity.space.offset = relative_to(entity.pose, parent_pose);
    if let Some(former) = std::mem::replace(&mut entity.parent, parent) {
        sim.entities.edit(former, |former| {
            former.space.children.retain(|&child| child != id)
        });
    }
    if let Some(parent) = parent {
        sim.entities
            .edit(parent, |parent| parent.space.children.push(id));
    }
    rebase_trajectory(sim, id);
}

/// Moves an entity to a pose relative to another, and makes it that one's child.
pub(crate) fn attach_at(sim: &mut Sim, id: EntityId, parent: EntityId, offset: Pose) {
    if let Some(entity) = sim.entities.living(parent) {
        set_pose(sim, id, entity.pose.place(&offset));
        set_parent(sim, id, Some(parent));
    }
}

/// For an entity that has been killed. Each child must then be unparented.
pub(crate) fn take_children(sim: &mut Sim, id: EntityId) -> Vec<EntityId> {
    let entity = sim.entities.get_mut(id);
    entity.map_or(Vec::new(), |entity| {
        std::mem::take(&mut entity.space.children)
    })
}

/// Moves a player's entity, and its children, to where its body already is.
pub(crate) fn follow_body(sim: &mut Sim, id: EntityId, pose: Pose) {
    write_pose(sim, id, pose);
}

/// An entity and all its descendants.
pub(crate) fn family(sim: &Sim, id: EntityId) -> impl Iterator<Item = &Entity> {
    // Most entities have no children, and then `pending` never allocates.
    let mut first = Some(id);
    let mut pending = Vec::new();
    std::iter::from_fn(move || {
        let member = sim.entity(first.take().or_else(|| pending.pop())?)?;
        pending.extend(&member.space.children);
        Some(member)
    })
}

/// Sets the pose in the world, and leaves a trajectory as it is. A player's body moves too.
pub(super) fn move_to(sim: &mut Sim, id: EntityId, mut pose: Pose) {
    pose.origin = tame(pose.origin);
    if let Some(entity) = sim.entities.get_mut(id)
        && let Some(body) = &mut entity.body
    {
        body.jump_to(pose.origin);
    }
    write_pose(sim, id, pose);
}

/// Sets the pose in the parent's space, and leaves a trajectory as it is.
pub(super) fn put(sim: &mut Sim, id: EntityId, place: Place) {
    let parent_pose = parent_pose(sim, id);
    let angles = tame(place.angles);
    let offset = Pose::new(tame(place.origin), angles);
    sim.entities.edit(id, |entity| {
        entity.pose = parent_pose.map_or(offset, |parent| parent.place(&offset));
        entity.space.offset = offset;
        entity.space.angles = angles;
    });
    bring_descendants(sim, id);
}

fn write_pose(sim: &mut Sim, id: EntityId, pose: Pose) {
    let offset = relative_to(pose, parent_pose(sim, id));
    sim.entities.edit(id, |entity| {
        entity.pose = pose;
        entity.space.offset = offset;
    });
    bring_descendants(sim, id);
}

/// After an entity has moved: moves its descendants, and indexes them all anew.
fn bring_descendants(sim: &mut Sim, root: EntityId) {
    index_entity(sim, root);
    let Some(entity) = sim.entity(root) else {
        return;
    };
    let children = entity.space.children.iter();
    let mut pending = Vec::from_iter(children.map(|&child| (child, entity.pose)));
    while let Some((id, parent_pose)) = pending.pop() {
        let Some(child) = sim.entities.get_mut(id) else {
            continue;
        };
        child.pose = parent_pose.place(&child.space.offset);
        if let Some(body) = &mut child.body {
            body.follow_parent(child.pose.origin);
        }
        // A mover pushes bodies out of its children's way. Nothing else does, and nothing keeps a
        // player who follows a parent out of walls.
        let is_obstacle = child.is_solid() && child.space.bounds.is_some();
        if child.body.is_some() || (is_obstacle && !sim.space.moving.contains(&root)) {
            sim.space.note_solid_change();
        }
        pending.extend(
            child
                .space
                .children
                .iter()
                .map(|&below| (below, child.pose)),
        );
        index_child(sim, id);
    }
}

/// Whether `id` is `root` or one of its descendants.
fn is_in_family(sim: &Sim, id: EntityId, root: EntityId) -> bool {
    // Most entities have no children, and then a long line of ancestors need not be walked.
    if sim
        .entity(root)
        .is_none_or(|root| root.space.children.is_empty())
    {
        return id == root;
    }
    let mut ancestors = std::iter::successors(Some(id), |&id| sim.entity(id)?.parent);
    ancestors.any(|ancestor| ancestor == root)
}

fn parent_pose(sim: &Sim, id: EntityId) -> Option<Pose> {
    Some(sim.entity(sim.entity(id)?.parent?)?.pose)
}

fn relative_to(pose: Pose, parent: Option<Pose>) -> Pose {
    parent.map_or(pose, |parent| pose.relative_to(&parent))
}
