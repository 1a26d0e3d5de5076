//! Static and entity props: which model each uses, its scale, and the light around it.

mod bounds;
mod fit;
mod floor;
mod in_the_way;
mod model;
mod own_glb;
mod pack_model;
mod shapes;
mod walls;

pub(crate) use model::{Model, ModelGeometry, Part};
pub(crate) use own_glb::read as read_glb;
pub(crate) use pack_model::fitted as fit_pack_model;

use crate::Result;
use crate::drawn::Drawn;
use crate::lightmap::Atlas;
use crate::map::{Map, MapEntity};
use crate::stand_ins::StandIns;
use dotbsp_formats::text::game_path;
use dotbsp_manifest::space::pose;
use dotbsp_manifest::{Collision, Physics, Prop, StaticProp, Treatment};
use dotbsp_rules::rows::Fitting;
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
    /// The map's logic may move it or take it away.
    may_move: bool,
    may_animate: bool,
    /// Its model is that of its class's row, and so its place says nothing of that model.
    is_a_token: bool,
}

impl Placed {
    fn is_upright(&self) -> bool {
        self.pose.matrix3.z_axis.z > 0.98
    }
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
        let static_props = Vec::from_iter(sources.iter().map(|it| of_static_prop(map, it)));
        let entities = map.entities.iter();
        let of_entities =
            Vec::from_iter(entities.filter_map(|it| Some((it.index, of_entity(it)?))));
        let mut by_path = BTreeMap::<&str, Vec<&Placed>>::new();
        for placed in static_props
            .iter()
            .chain(of_entities.iter().map(|(_, it)| it))
        {
            let props = by_path.entry(&placed.path).or_default();
            props.extend(Some(placed).filter(|placed| !placed.is_a_token));
        }
        for path in prepared {
            by_path.entry(path).or_default();
        }
        let models = resolve_models(map, &by_path, drawn, stand_ins)?;
        let index_of = |wanted: &str| models.partition_point(|it| it.record.path.as_str() < wanted);
        let arrivals = [Treatment::Spawn, Treatment::Destination].map(|it| map.entities_of(it));
        let arrivals = Vec::from_iter(arrivals.into_iter().flatten().map(|it| it.origin));

        let prop = |placed: &Placed| {
            let index = index_of(&placed.path);
            let Model {
                record: model,
                is_a_guess,
                ..
            } = &models[index];
            let bounds = model
                .bounds
                .moved(placed.pose * Affine3A::from_scale(placed.scale));
            let rigid = placed.rigid.is_some_and(|by_class| {
                model
                    .physics
                    .map_or(by_class, |physics| physics == Physics::Rigid)
            });
            let would_bar_a_way = || {
                *is_a_guess
                    && !(rigid || placed.may_move)
                    && in_the_way::is_in_the_way(drawn, placed, model, &arrivals)
            };
            Prop {
                model: index as u32,
                scale: placed.scale,
                solid: map.solid_props
                    && placed.solid
                    && !placed.in_skybox
                    && model.collision != Collision::None
                    && !would_bar_a_way(),
                rigid,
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

/// In the order of their paths.
fn resolve_models(
    map: &Map,
    by_path: &BTreeMap<&str, Vec<&Placed>>,
    drawn: &Drawn,
    stand_ins: &mut StandIns,
) -> Result<Vec<Model>> {
    let fit_of = |path| map.rules.model(path).and_then(|rule| rule.row.fit);
    let doors = by_path
        .iter()
        .filter(|(path, _)| fit_of(path) == Some(Fitting::Opening));
    let doors = doors.flat_map(|(_, props)| props);
    let hinges = Vec::from_iter(doors.map(|prop| Vec3::from(prop.pose.translation)));
    let models = by_path.iter().map(|(path, props)| {
        let hinges = &hinges;
        Model::resolve(
            map,
            path,
            &fit::Surroundings {
                drawn,
                props,
                hinges,
            },
            stand_ins,
        )
    });
    models.collect()
}

fn of_static_prop(map: &Map, source: &dotbsp_formats::bsp::StaticProp) -> Placed {
    Placed {
        path: game_path(&source.model),
        pose: pose(source.origin, source.angles),
        scale: source.scale.unwrap_or(Vec3::ONE).map(believable),
        solid: source.solid != 0,
        rigid: None,
        may_move: false,
        may_animate: false,
        is_a_token: false,
        in_skybox: map.point_in_skybox(source.origin),
    }
}

fn of_entity(entity: &MapEntity) -> Option<Placed> {
    let keys = entity.keys;
    let named_in = |key: &str| {
        keys.get(key)
            .map(game_path)
            .filter(|it| it.ends_with(".mdl"))
    };
    let own = entity.row.and_then(|row| named_in(row.model_key.as_ref()?));
    let (solid, rigid, own) = match entity.treatment {
        Treatment::Prop | Treatment::Generic => (
            keys.int("solid") != Some(0),
            false,
            own.or_else(|| named_in("model")),
        ),
        Treatment::PhysicsProp => (true, true, own.or_else(|| named_in("model"))),
        Treatment::Pickup => (false, false, own.or_else(|| named_in("model"))),
        _ if entity.brush_model.is_some() => return None,
        Treatment::Point | Treatment::Spawn | Treatment::Destination => (false, false, own),
        _ => return None,
    };
    let is_a_token = own.is_none();
    Some(Placed {
        path: own.or_else(|| entity.row?.model.clone())?,
        pose: entity.pose(),
        scale: Vec3::splat(keys.float("modelscale").map_or(1.0, believable)),
        solid: solid && !(is_a_token && entity.treatment == Treatment::Generic),
        rigid: Some(rigid),
        may_move: entity.name().is_some() || keys.class().contains("door"),
        may_animate: entity.treatment == Treatment::Prop,
        is_a_token,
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
