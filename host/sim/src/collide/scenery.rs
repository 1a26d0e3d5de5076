//! A map's collision as it is loaded: what never moves, and the shape of each entity.

use super::piece::{Shape, Solid};
use super::{Aabb, Mask, Piece, Region, turn_of};
use dotbsp_manifest::{Hull, HullKind, Manifest, Prop, Treatment};
use dotbsp_plugin::component::Pose;
use glam::{DMat3, DVec3, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::BTreeMap;
use std::ops::Range;

/// The box in which a pickup is taken. Most name no model.
pub(crate) const PICKUP: [Vec3; 2] = [Vec3::new(-16.0, -16.0, -16.0), Vec3::new(16.0, 16.0, 16.0)];
const GRATE: u32 = 0x8;
const SLIME: u32 = 0x10;
/// The friction of most surfaces, which the engine scales to a grip of 1.
const USUAL_FRICTION: f32 = 0.8;

#[derive(Debug, Default)]
pub struct Scenery {
    solids: Vec<Solid>,
    fixed: Vec<Fixed>,
    tree: Bvh,
    /// For each entity, its solids.
    shapes: Vec<Range<usize>>,
}

#[derive(Debug)]
enum Fixed {
    Brush(usize),
    Prop(usize, Box<(DVec3, Option<DMat3>, Aabb)>),
    Triangle([Vec3; 3], f32),
}

impl Scenery {
    /// An index that points nowhere is a part that is left out.
    pub fn new(manifest: &Manifest) -> Self {
        let mut scenery = Self::default();
        let grip = |material: Option<u32>| {
            material
                .and_then(|index| manifest.materials.get(index as usize))
                .map_or(1.0, |material| {
                    (material.friction / USUAL_FRICTION).clamp(0.0, 1.0)
                })
        };
        let models = manifest.brush_models.iter().map(|model| {
            let hulls = model
                .hulls
                .iter()
                .filter(|hull| hull.kind != HullKind::Skybox);
            scenery.add(hulls.map(|hull| {
                solid(
                    &hull.planes,
                    &hull.points,
                    Vec3::ONE,
                    true,
                    mask(hull),
                    grip(hull.material),
                )
            }))
        });
        let models: Vec<_> = models.collect();

        let mut scaled = BTreeMap::new();
        let mut of_prop = |scenery: &mut Self, prop: &Prop| {
            let mask = if prop.solid { Mask::WALL } else { Mask(0) };
            let hulls = manifest
                .models
                .get(prop.model as usize)
                .into_iter()
                .flat_map(|model| &model.hulls);
            let key = (
                prop.model,
                prop.scale.to_array().map(f32::to_bits),
                prop.solid,
            );
            scaled
                .entry(key)
                .or_insert_with(|| {
                    scenery.add(hulls.map(|hull| {
                        solid(&hull.planes, &hull.points, prop.scale, false, mask, 1.0)
                    }))
                })
                .clone()
        };
        let corners = dotbsp_manifest::space::Bounds(PICKUP[0], PICKUP[1]).corners();
        let pickup =
            scenery.add([solid(&[], &corners, Vec3::ONE, false, Mask(0), 1.0)].into_iter());
        for entity in &manifest.entities {
            let brushes = entity
                .brush_model
                .and_then(|model| models.get(model as usize).cloned());
            let shape = (entity.treatment == Treatment::Pickup)
                .then(|| pickup.clone())
                .or(brushes)
                .or_else(|| Some(of_prop(&mut scenery, entity.prop.as_ref()?)));
            scenery.shapes.push(shape.unwrap_or_default());
        }

        let world = models.first().cloned().unwrap_or_default();
        scenery.fixed.extend(
            world
                .filter(|&at| scenery.solids[at].mask.0 != 0)
                .map(Fixed::Brush),
        );
        for placed in manifest
            .static_props
            .iter()
            .filter(|placed| placed.prop.solid)
        {
            let (offset, turn) = (
                placed.origin.into(),
                turn_of(&Pose::new(placed.origin, placed.angles)),
            );
            for at in of_prop(&mut scenery, &placed.prop) {
                let bounds = scenery.solids[at].placed(offset, turn).bounds;
                scenery
                    .fixed
                    .push(Fixed::Prop(at, Box::new((offset, turn, bounds))));
            }
        }
        for patch in &manifest.terrain {
            let corner = |index: u32| patch.points.get(index as usize).copied();
            let triangles = patch
                .triangles
                .iter()
                .filter_map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
            let with_area =
                triangles.filter(|&[a, b, c]| (b - a).cross(c - a).length_squared() > 1e-6);
            scenery
                .fixed
                .extend(with_area.map(|corners| Fixed::Triangle(corners, grip(patch.material))));
        }
        let boxes: Vec<_> = scenery
            .pieces()
            .map(|piece| piece.bounds.to_tree())
            .collect();
        scenery.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        scenery
    }

    /// Every piece that never moves.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.fixed.iter().map(|fixed| self.piece(fixed))
    }

    /// Those in a box.
    pub fn within(&self, bounds: Aabb) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        self.gather(&Region::Box(bounds), &mut pieces);
        pieces
    }

    /// The number and the corners of each piece of a kind in a box, in the order of their numbers.
    pub(crate) fn corners(&self, bounds: Aabb, mask: Mask) -> Vec<(u32, Vec<Vec3>)> {
        let mut leaves = Region::Box(bounds).leaves(&self.tree);
        leaves.sort_unstable();
        let corners = leaves.into_iter().filter_map(|leaf| {
            let piece = Some(self.piece(&self.fixed[leaf as usize]))
                .filter(|piece| piece.mask.meets(mask))?;
            let corners = match piece.shape {
                Shape::Hull {
                    solid,
                    offset,
                    turn,
                } => {
                    let place = |point: &Vec3| {
                        (turn.unwrap_or(DMat3::IDENTITY) * point.as_dvec3() + offset).as_vec3()
                    };
                    solid.points.iter().map(place).collect()
                }
                Shape::Triangle(corners) => corners.to_vec(),
                Shape::Box => return None,
            };
            Some((leaf, corners))
        });
        corners.collect()
    }

    pub(crate) fn gather<'a>(&'a self, region: &Region, pieces: &mut Vec<Piece<'a>>) {
        pieces.extend(
            region
                .leaves(&self.tree)
                .into_iter()
                .map(|leaf| self.piece(&self.fixed[leaf as usize])),
        );
    }

    pub(crate) fn shape(&self, source: u32) -> &[Solid] {
        self.shapes
            .get(source as usize)
            .map_or(&[], |shape| &self.solids[shape.clone()])
    }

    fn piece(&self, fixed: &Fixed) -> Piece<'_> {
        match fixed {
            Fixed::Brush(at) => self.solids[*at].placed(DVec3::ZERO, None),
            Fixed::Prop(at, placed) => {
                let (solid, (offset, turn, bounds)) = (&self.solids[*at], **placed);
                Piece::new(
                    Shape::Hull {
                        solid,
                        offset,
                        turn,
                    },
                    bounds,
                    solid.mask,
                    solid.grip,
                )
            }
            Fixed::Triangle(corners, grip) => Piece::new(
                Shape::Triangle(*corners),
                Aabb::around(corners.map(DVec3::from)),
                Mask::WALL,
                *grip,
            ),
        }
    }

    fn add(&mut self, solids: impl Iterator<Item = Solid>) -> Range<usize> {
        let start = self.solids.len();
        self.solids
            .extend(solids.filter(|solid| !solid.points.is_empty()));
        start..self.solids.len()
    }
}

fn solid(
    planes: &[[f32; 4]],
    points: &[Vec3],
    scale: Vec3,
    has_bevels: bool,
    mask: Mask,
    grip: f32,
) -> Solid {
    let planes = planes.iter().filter_map(|&[x, y, z, distance]| {
        let normal = Vec3::new(x, y, z).as_dvec3() / scale.as_dvec3();
        Some((
            normal.try_normalize()?,
            f64::from(distance) / normal.length(),
        ))
    });
    let points: Vec<Vec3> = points.iter().map(|&point| point * scale).collect();
    Solid {
        planes: planes.collect(),
        bounds: Aabb::around(points.iter().map(|point| point.as_dvec3())),
        points,
        has_bevels,
        mask,
        grip,
        edges: Default::default(),
    }
}

fn mask(hull: &Hull) -> Mask {
    let is_water = hull.kind == HullKind::Water;
    let bits = [
        (Mask::PLAYER, hull.solid),
        (
            Mask::SHOT,
            hull.kind == HullKind::Solid && hull.contents & GRATE == 0,
        ),
        (Mask::THING, hull.kind == HullKind::Solid),
        (Mask::LADDER, hull.kind == HullKind::Ladder),
        (Mask::LIQUID, is_water),
        (Mask::SLIME, is_water && hull.contents & SLIME != 0),
    ];
    Mask(
        bits.into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(bit, _)| bit.0)
            .sum(),
    )
}
