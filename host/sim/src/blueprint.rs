//! What a world is built from, and rebuilt from in each round.

use crate::collide::{PICKUP, Scenery};
use dotbsp_manifest::{Entity, Manifest, Mechanics, Movement, RolePlace, Treatment};
use dotbsp_plugin::component::PhysicalShape;

#[derive(Debug, Default)]
pub struct Blueprint {
    pub entities: Vec<Entity>,
    pub roles: Vec<RolePlace>,
    pub allow_cvars: Vec<String>,
    /// The classes that a round restart leaves alone. Each may end in `*`.
    pub kept_classes: Vec<String>,
    pub restarts_before_play: bool,
    pub bsp_version: Option<u32>,
    pub movement: Movement,
    pub mechanics: Mechanics,
    /// Each entity's shape. This and the next two are empty when there is only entity text.
    pub bulk: Vec<Option<PhysicalShape>>,
    pub scenery: Scenery,
    pub zones: Vec<crate::games::Zone>,
}

impl From<Manifest> for Blueprint {
    fn from(manifest: Manifest) -> Self {
        Self {
            bulk: manifest
                .entities
                .iter()
                .map(|entity| physical_shape(&manifest, entity))
                .collect(),
            scenery: Scenery::new(&manifest),
            zones: crate::games::zones(&manifest),
            entities: manifest.entities,
            roles: manifest.roles,
            allow_cvars: manifest.allow_cvars,
            kept_classes: manifest.kept_classes,
            restarts_before_play: manifest.restarts_before_play,
            bsp_version: manifest.bsp_version,
            movement: manifest.movement,
            mechanics: manifest.mechanics,
        }
    }
}

impl Blueprint {
    pub(crate) fn keeps(&self, class: &str) -> bool {
        self.kept_classes
            .iter()
            .any(|kept| dotbsp_keys::name_matches(kept, class))
    }

    /// The text that an entity was built from.
    pub(crate) fn text_of(&self, entity: &crate::Entity) -> Option<&Entity> {
        self.entities.get(entity.source? as usize)
    }

    pub(crate) fn shape_of(&self, entity: &crate::Entity) -> Option<&PhysicalShape> {
        self.bulk.get(entity.source? as usize)?.as_ref()
    }
}

pub(crate) fn physical_shape(manifest: &Manifest, entity: &Entity) -> Option<PhysicalShape> {
    if entity.treatment == Treatment::Pickup {
        return Some(PhysicalShape {
            bounds: PICKUP,
            ..PhysicalShape::default()
        });
    }
    let is_glass = entity.glass == Some(true);
    if let Some(brushes) = entity
        .brush_model
        .and_then(|model| manifest.brush_models.get(model as usize))
    {
        return Some(PhysicalShape {
            bounds: [brushes.bounds.0, brushes.bounds.1],
            is_glass,
            ..PhysicalShape::default()
        });
    }
    let prop = entity.prop?;
    let model = manifest.models.get(prop.model as usize)?;
    let breakable = model.breakable.as_ref();
    Some(PhysicalShape {
        bounds: [model.bounds.0, model.bounds.1].map(|corner| corner * prop.scale),
        mass: if prop.rigid { model.mass } else { None },
        is_rigid: prop.rigid,
        health: breakable.map(|breakable| breakable.health),
        gibs: breakable.and_then(|breakable| breakable.gibs.clone()),
        blast: breakable
            .and_then(|breakable| Some([breakable.explosive_damage?, breakable.explosive_radius?])),
        is_glass,
    })
}
