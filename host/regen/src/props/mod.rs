//! Static and entity props: which model each uses, its scale, and the light around it.

mod floor;
mod model;
mod own_glb;
mod shapes;

pub(crate) use model::Model;

use crate::Result;
use crate::drawn::Drawn;
use crate::lightmap::Atlas;
use crate::map::{Map, MapEntity};

use crate::stand_ins::StandIns;
use dotbsp_formats::text::game_path;
use dotbsp_manifest::space::pose;
use dotbsp_manifest::{Collision, Physics, Prop, StaticProp, Treatment};
use glam::{Affine3A, Vec3};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) struct Props {
    pub models: Vec<Model>,
    pub static_props: Vec<StaticProp>,
    pub of_entity: BTreeMap<u32, Prop>,
    /// The models that the game has asked for, by their index.
    pub prepared: Vec<u32>,
}

/// A model as the source places it.
struct Placed {
    path: String,
    in_skybox: bool,
    pose: Affine3A,
    scale: Vec3,
    solid: bool,
    /// `None` for a static prop, which no row can set moving.
    rigid: Option<bool>,
}

impl Props {
    pub fn place(
        map: &Map,
        prepared: &BTreeSet<String>,
        drawn: &Drawn,
        atlas: Option<&Atlas>,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let sources = map.bsp.static_props();
        let static_props: Vec<Placed> = sources
            .iter()
            .map(|source| of_static_prop(map, source))
            .collect();
        let of_entities: Vec<(u32, Placed)> = map
            .entities
            .iter()
            .filter_map(|entity| Some((entity.index, of_entity(entity)?)))
            .collect();

        let mut by_path = BTreeMap::<&str, Vec<&Placed>>::new();
        for placed in static_props
            .iter()
            .chain(of_entities.iter().map(|(_, placed)| placed))
        {
            by_path.entry(&placed.path).or_default().push(placed);
        }
        for path in prepared {
            by_path.entry(path).or_default();
        }
        let paths: Vec<&str> = by_path.keys().copied().collect();
        let models = by_path.iter().map(|(path, placed)| {
            Model::resolve(map, path, floor::usual_clearance(drawn, placed), stand_ins)
        });
        let models: Vec<Model> = models.collect::<Result<_>>()?;

        let index_of = |wanted: &str| paths.partition_point(|path| *path < wanted);
        let prop = |placed: &Placed| {
            let index = index_of(&placed.path);
            let model = &models[index].record;
            let bounds = model
                .bounds
                .moved(placed.pose * Affine3A::from_scale(placed.scale));
            Prop {
                model: index as u32,
                scale: placed.scale,
                solid: map.solid_props
                    && placed.solid
                    && !placed.in_skybox
                    && model.collision != Collision::None,
                rigid: placed.rigid.is_some_and(|by_class| {
                    model
                        .physics
                        .map_or(by_class, |physics| physics == Physics::Rigid)
                }),
                light: atlas.and_then(|atlas| floor::light_around(drawn, atlas, bounds)),
            }
        };
        let static_props = sources.iter().zip(&static_props).map(|(source, placed)| {
            let [r, g, b, _] = source.tint.unwrap_or([255; 4]);
            StaticProp {
                origin: source.origin,
                angles: source.angles,
                prop: prop(placed),
                colour: [r, g, b],
                skybox: placed.in_skybox,
            }
        });
        Ok(Self {
            static_props: static_props.collect(),
            of_entity: of_entities
                .iter()
                .map(|(index, placed)| (*index, prop(placed)))
                .collect(),
            prepared: prepared.iter().map(|it| index_of(it) as u32).collect(),
            models,
        })
    }
}

fn of_static_prop(map: &Map, source: &dotbsp_formats::bsp::StaticProp) -> Placed {
    Placed {
        path: game_path(&source.model),
        pose: pose(source.origin, source.angles),
        scale: source.scale.unwrap_or(Vec3::ONE).map(believable),
        solid: source.solid != 0,
        rigid: None,
        in_skybox: map.point_in_skybox(source.origin),
    }
}

fn of_entity(entity: &MapEntity) -> Option<Placed> {
    let keys = entity.keys;
    let (solid, rigid) = match entity.treatment {
        Treatment::Prop | Treatment::Generic => (keys.int("solid") != Some(0), false),
        Treatment::PhysicsProp => (true, true),
        Treatment::Pickup => (false, false),
        _ => return None,
    };
    Some(Placed {
        path: keys
            .get("model")
            .map(game_path)
            .filter(|path| path.ends_with(".mdl"))?,
        pose: entity.pose(),
        scale: Vec3::splat(keys.float("modelscale").map_or(1.0, believable)),
        solid,
        rigid: Some(rigid),
        in_skybox: entity.in_skybox,
    })
}

/// Some compilers write 0 for "not scaled".
fn believable(scale: f32) -> f32 {
    if (1e-3..=1e3).contains(&scale) {
        scale
    } else {
        1.0
    }
}
