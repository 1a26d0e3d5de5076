//! What a world is built from, and rebuilt from in each round.

use crate::collide::{PICKUP, Scenery, Solid};
use dotbsp_manifest::{
    ClassRule, Entity, Manifest, Mechanics, Model, Movement, Physics, RolePlace, SettingValue,
    Treatment, Weapon,
};
use dotbsp_plugin::component::PhysicalShape;
use glam::Vec3;
use std::collections::BTreeMap;

static PICKUP_SHAPE: PhysicalShape = PhysicalShape {
    bounds: PICKUP,
    mass: None,
    is_rigid: false,
    health: None,
    gibs: None,
    blast: None,
    is_glass: false,
};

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
    pub settings: BTreeMap<String, SettingValue>,
    pub weapons: Vec<Weapon>,
    pub classes: Vec<ClassRule>,
    /// As the manifest numbers them.
    pub models: Vec<ReadyModel>,
    pub static_props: Vec<dotbsp_manifest::StaticProp>,
    /// The recognised snippets that links send, by their text.
    pub sent_scripts: BTreeMap<String, dotbsp_manifest::Script>,
}

/// A model that a plugin can give to an entity.
#[derive(Debug)]
pub struct ReadyModel {
    pub path: String,
    pub shape: PhysicalShape,
    /// Its shape on an entity whose class is a physics prop.
    loose_shape: PhysicalShape,
    pub(crate) sequences: Vec<dotbsp_manifest::Sequence>,
}

impl From<Manifest> for Blueprint {
    fn from(manifest: Manifest) -> Self {
        let sent = manifest.entities.iter().flat_map(|it| &it.sent_scripts);
        Self {
            bulk: manifest
                .entities
                .iter()
                .map(|entity| physical_shape(&manifest, entity))
                .collect(),
            scenery: Scenery::new(&manifest),
            zones: crate::games::zones(&manifest),
            models: manifest.models.iter().map(ReadyModel::of).collect(),
            sent_scripts: sent.map(|it| (it.text.clone(), it.clone())).collect(),
            static_props: manifest.static_props,
            settings: manifest.settings,
            weapons: manifest.weapons,
            classes: manifest.classes,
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

    /// What the class table says of an entity.
    pub(crate) fn treatment_of(&self, entity: &crate::Entity) -> Treatment {
        match (entity.thing.kind(), self.text_of(entity)) {
            (Some(kind), _) => kind.treatment,
            (None, Some(text)) => text.treatment,
            (None, None) => Treatment::Generic,
        }
    }

    /// The index of a model, by its path in any letter case and with either slash.
    pub(crate) fn model_named(&self, path: &str) -> Option<u32> {
        let path = path.to_lowercase().replace('\\', "/");
        let index = self.models.iter().position(|model| model.path == path)?;
        Some(index as u32)
    }

    /// The model that a plugin has given an entity.
    pub(crate) fn model_of(&self, entity: &crate::Entity) -> Option<&ReadyModel> {
        self.models.get(entity.thing.model()? as usize)
    }

    pub(crate) fn shape_of(&self, entity: &crate::Entity) -> Option<&PhysicalShape> {
        if let Some(source) = own_source(entity) {
            return self.bulk.get(source as usize)?.as_ref();
        }
        match self.treatment_of(entity) {
            Treatment::Pickup => Some(&PICKUP_SHAPE),
            Treatment::PhysicsProp => Some(&self.model_of(entity)?.loose_shape),
            _ => Some(&self.model_of(entity)?.shape),
        }
    }

    /// An entity's hulls, in its own space.
    pub(crate) fn solids_of(&self, entity: &crate::Entity) -> &[Solid] {
        if let Some(source) = own_source(entity) {
            return self.scenery.shape(source);
        }
        match (self.treatment_of(entity), entity.thing.model()) {
            (Treatment::Pickup, _) => self.scenery.pickup(),
            (_, Some(model)) => self.scenery.model(model),
            (_, None) => &[],
        }
    }
}

impl ReadyModel {
    fn of(model: &Model) -> Self {
        let shape = |is_rigid: bool| PhysicalShape {
            is_glass: model.breakable.is_some() && model.surface.contains("glass"),
            ..shape_of_model(model, Vec3::ONE, is_rigid)
        };
        Self {
            path: model.path.clone(),
            shape: shape(false),
            sequences: model.sequences.clone(),
            loose_shape: shape(model.physics != Some(Physics::Static)),
        }
    }
}

pub(crate) fn physical_shape(manifest: &Manifest, entity: &Entity) -> Option<PhysicalShape> {
    if entity.treatment == Treatment::Pickup {
        return Some(PICKUP_SHAPE.clone());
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
    Some(PhysicalShape {
        is_glass,
        ..shape_of_model(model, prop.scale, prop.rigid)
    })
}

/// Its place in the map, if it still has the shape that it has there.
fn own_source(entity: &crate::Entity) -> Option<u32> {
    match entity.thing.model() {
        Some(_) => None,
        None => entity.source,
    }
}

fn shape_of_model(model: &Model, scale: Vec3, is_rigid: bool) -> PhysicalShape {
    let breakable = model.breakable.as_ref();
    PhysicalShape {
        bounds: [model.bounds.0, model.bounds.1].map(|corner| corner * scale),
        mass: if is_rigid { model.mass } else { None },
        is_rigid,
        health: breakable.map(|breakable| breakable.health),
        gibs: breakable.and_then(|breakable| breakable.gibs.clone()),
        blast: breakable
            .and_then(|breakable| Some([breakable.explosive_damage?, breakable.explosive_radius?])),
        is_glass: false,
    }
}
