//! What a name in a route stands for.

use super::Run;
use dotbsp_plugin::component::{EntityId, Space, World as _, facing};
use dotbsp_sim::collide::Aabb;

/// The entities and the boxes that a name stands for. At least one is not empty.
pub(super) struct Named {
    pub entities: Vec<EntityId>,
    pub boxes: Vec<Aabb>,
}

impl Run<'_> {
    /// Those with this role, or else the entities with this name, or else the body, or else the unnamed entities of this class.
    pub(super) fn find(&self, name: &str) -> Result<Named, String> {
        let mut places = Vec::from_iter(&self.world.blueprint().roles);
        places.retain(|place| place.role.eq_ignore_ascii_case(name));
        let has_role = |source: u32| places.iter().any(|place| place.entity == Some(source));
        let all = self.world.entities();
        let with_role = all
            .iter()
            .filter(|entity| entity.source.is_some_and(has_role));
        let of_zones = places.iter().filter(|place| place.entity.is_none());
        let bounds = of_zones.filter_map(|place| place.bounds);
        let mut named = Named {
            entities: with_role.map(|entity| entity.id).collect(),
            boxes: bounds.map(|bounds| [bounds.0, bounds.1].into()).collect(),
        };
        if named.entities.is_empty() && named.boxes.is_empty() {
            named.entities = self.find_without_role(name);
        }
        if !named.entities.is_empty() || !named.boxes.is_empty() {
            Ok(named)
        } else if places.is_empty() {
            Err(format!("nothing has the role or name {name}"))
        } else {
            Err(format!("what had the role {name} has gone"))
        }
    }

    /// As in a condition, `class#2` is the second unnamed entity of that class.
    fn find_without_role(&self, name: &str) -> Vec<EntityId> {
        let named = self.world.find(name);
        if !named.is_empty() {
            return named;
        }
        let mut bodies = self.bodies.iter();
        if let Some((_, id)) = bodies.find(|(body, _)| body.eq_ignore_ascii_case(name)) {
            return vec![*id];
        }
        let (label, number) = match name.rsplit_once('#') {
            Some((label, number)) if let Ok(number) = number.parse::<usize>() => {
                (label, Some(number))
            }
            _ => (name, None),
        };
        let all = self.world.entities().into_iter();
        let labelled = all.filter(|entity| entity.label().eq_ignore_ascii_case(label));
        let numbered = (1..).zip(labelled.map(|entity| entity.id));
        let wanted = numbered.filter(|(count, _)| number.is_none_or(|number| number == *count));
        wanted.map(|(_, id)| id).collect()
    }

    pub(super) fn nearest(&self, player: EntityId, entities: &[EntityId]) -> Option<EntityId> {
        let origin = self.world.pose(player)?.origin;
        let distance =
            |id: &EntityId| Some(self.world.pose(*id)?.origin.distance(origin).to_bits());
        entities.iter().copied().min_by_key(distance)
    }

    /// The pitch and yaw towards the middle of the nearest.
    pub(super) fn look_at(&self, player: EntityId, name: &str) -> Result<[f32; 2], String> {
        let world = &self.world;
        let Named { entities, boxes } = self.find(name)?;
        let middle = |id: EntityId| match world.bounds(id) {
            Some([low, high]) => Some(low.midpoint(high)),
            None => Some(world.pose(id)?.origin),
        };
        let eyes = world.body(player).unwrap_or_default().eyes;
        let of_boxes = boxes.iter().map(|bounds| bounds.centre().as_vec3());
        let points = entities.into_iter().filter_map(middle).chain(of_boxes);
        let nearest = points.min_by_key(|point| point.distance(eyes).to_bits());
        let view = facing(nearest.unwrap_or(eyes) - eyes);
        Ok([view.x, view.y])
    }
}
