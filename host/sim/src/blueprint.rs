//! What a world is built from, and rebuilt from in each round.

use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{Entity, Manifest};

#[derive(Debug, Default)]
pub struct Blueprint {
    pub entities: Vec<Entity>,
    pub allow_cvars: Vec<String>,
    /// The classes that a round restart leaves alone. Each may end in `*`.
    pub kept_classes: Vec<String>,
    /// For each entity; empty when there is only entity text.
    pub bulk: Vec<Bulk>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Bulk {
    /// Around its brushes or its model, in its own space.
    pub bounds: Option<Bounds>,
    pub mass: Option<f32>,
}

impl From<Manifest> for Blueprint {
    fn from(manifest: Manifest) -> Self {
        let bulk = |entity: &Entity| {
            let model = entity
                .prop
                .and_then(|prop| Some((prop, manifest.models.get(prop.model as usize)?)));
            let brushes = entity
                .brush_model
                .and_then(|model| manifest.brush_models.get(model as usize));
            let of_model = model.map(|(prop, model)| {
                Bounds(model.bounds.0 * prop.scale, model.bounds.1 * prop.scale)
            });
            Bulk {
                bounds: brushes.map(|brushes| brushes.bounds).or(of_model),
                mass: model
                    .filter(|(prop, _)| prop.rigid)
                    .and_then(|(_, model)| model.mass),
            }
        };
        Self {
            bulk: manifest.entities.iter().map(bulk).collect(),
            entities: manifest.entities,
            allow_cvars: manifest.allow_cvars,
            kept_classes: manifest.kept_classes,
        }
    }
}

impl Blueprint {
    pub(crate) fn keeps(&self, class: &str) -> bool {
        self.kept_classes
            .iter()
            .any(|kept| dotbsp_keys::name_matches(kept, class))
    }

    /// Tells one map from another, so that a snapshot is restored only into its own. FNV-1a.
    pub(crate) fn fingerprint(&self) -> u64 {
        let texts = self.entities.iter().flat_map(|entity| {
            let keys = entity.keys.iter().flat_map(|(key, value)| [key, value]);
            let links = entity
                .links
                .iter()
                .flat_map(|link| [&link.output, &link.target, &link.input, &link.param]);
            keys.chain(links).chain([&entity.component])
        });
        let bytes = texts.flat_map(|text| text.bytes().chain([0]));
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }
}
