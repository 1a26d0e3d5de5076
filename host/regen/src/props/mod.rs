//! Static and entity props: which model each uses, its scale, and the light around it.

mod model;
mod own_glb;
mod shapes;

pub(crate) use model::Model;

use crate::Result;
use crate::drawn::Drawn;
use crate::lightmap::Atlas;
use crate::map::{Map, Thing};
use crate::mesh::cross;
use crate::stand_ins::StandIns;
use dotbsp_formats::text::game_path;
use dotbsp_manifest::space::{Bounds, luminance, pose};
use dotbsp_manifest::{Collision, Physics, Prop, StaticProp, Treatment};
use glam::{Affine3A, Vec2, Vec3};
use std::collections::BTreeMap;

/// How far below a prop its floor is looked for.
const FLOOR_DEPTH: f32 = 1024.0;

#[derive(Default)]
pub(crate) struct Props {
    pub models: Vec<Model>,
    pub fixed: Vec<StaticProp>,
    pub of_entity: BTreeMap<u32, Prop>,
    by_path: BTreeMap<String, u32>,
}

/// A model as the source places it.
struct Placed<'a> {
    path: &'a str,
    pose: Affine3A,
    scale: Vec3,
    solid: bool,
    /// `None` for a static prop, which no row can set moving.
    rigid: Option<bool>,
}

impl Props {
    pub fn place(
        map: &Map,
        drawn: &Drawn,
        atlas: Option<&Atlas>,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let mut props = Self::default();
        let light = |bounds| light_around(drawn, atlas?, bounds);
        for source in map.bsp.static_props() {
            let skybox = map.point_in_skybox(source.origin);
            let placed = Placed {
                path: &source.model,
                pose: pose(source.origin, source.angles),
                scale: source.scale.unwrap_or(Vec3::ONE),
                solid: source.solid != 0 && !skybox,
                rigid: None,
            };
            let [r, g, b, _] = source.tint.unwrap_or([255; 4]);
            let prop = props.prop(map, placed, stand_ins, light)?;
            props.fixed.push(StaticProp {
                origin: source.origin,
                angles: source.angles,
                prop,
                colour: [r, g, b],
                skybox,
            });
        }
        for (index, placed) in map
            .things
            .iter()
            .filter_map(|thing| Some((thing.index, of_entity(thing)?)))
        {
            let prop = props.prop(map, placed, stand_ins, light)?;
            props.of_entity.insert(index, prop);
        }
        Ok(props)
    }

    fn prop(
        &mut self,
        map: &Map,
        placed: Placed,
        stand_ins: &mut StandIns,
        light: impl Fn(Bounds) -> Option<Vec3>,
    ) -> Result<Prop> {
        let path = game_path(placed.path);
        let index = *self
            .by_path
            .entry(path.clone())
            .or_insert(self.models.len() as u32);
        if index as usize == self.models.len() {
            self.models.push(Model::resolve(map, path, stand_ins)?);
        }
        let model = &self.models[index as usize].record;
        let scale = placed.scale.map(|part| {
            if (1e-3..=1e3).contains(&part) {
                part
            } else {
                1.0
            }
        });
        Ok(Prop {
            model: index,
            scale,
            solid: placed.solid && model.collision != Collision::None,
            rigid: placed.rigid.is_some_and(|by_class| {
                model
                    .physics
                    .map_or(by_class, |physics| physics == Physics::Rigid)
            }),
            light: light(
                model
                    .bounds
                    .moved(placed.pose * Affine3A::from_scale(scale)),
            ),
        })
    }
}

fn of_entity<'a>(thing: &Thing<'a>) -> Option<Placed<'a>> {
    let keys = thing.keys;
    let (solid, rigid) = match thing.treatment {
        Treatment::Prop | Treatment::Generic => (keys.int("solid") != Some(0), false),
        Treatment::PhysicsProp => (true, true),
        Treatment::Pickup => (false, false),
        _ => return None,
    };
    Some(Placed {
        path: keys
            .get("model")
            .filter(|path| path.trim_end().to_ascii_lowercase().ends_with(".mdl"))?,
        pose: thing.pose(),
        scale: Vec3::splat(keys.float("modelscale").unwrap_or(1.0)),
        solid: solid && !thing.in_skybox,
        rigid: Some(rigid),
    })
}

/// The brightest of the floor under and beside a prop: straight below lies its own shadow.
fn light_around(drawn: &Drawn, atlas: &Atlas, bounds: Bounds) -> Option<Vec3> {
    let reach = bounds.size().truncate() / 2.0 + 8.0;
    let beside = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .map(|way| bounds.centre() + (way * reach).extend(4.0));
    let samples = beside
        .into_iter()
        .filter_map(|point| floor_below(drawn, point))
        .map(|luxel| atlas.sample(luxel));
    samples.max_by(|a, b| luminance(*a).total_cmp(&luminance(*b)))
}

/// The place in the atlas of the highest floor below a point.
fn floor_below(drawn: &Drawn, point: Vec3) -> Option<Vec2> {
    let triangles = drawn
        .near(0, Bounds(point - Vec3::Z * FLOOR_DEPTH, point))
        .flat_map(|face| face.mesh.corners());
    let hits = triangles.filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.position);
        let whole = Some(cross([a, b, c]).z).filter(|whole| *whole > 0.01)?;
        let shares = Vec3::new(
            cross([point, b, c]).z,
            cross([a, point, c]).z,
            cross([a, b, point]).z,
        ) / whole;
        let height = shares.dot(Vec3::new(a.z, b.z, c.z));
        let luxel =
            corners[0].luxel * shares.x + corners[1].luxel * shares.y + corners[2].luxel * shares.z;
        (shares.min_element() >= 0.0 && height <= point.z).then_some((height, luxel))
    });
    Some(hits.max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}
