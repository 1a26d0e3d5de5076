//! A map's collision as it is loaded: what never moves, and the shape of each entity.

use super::clip::SIDES;
use super::piece::{KeptPlanes, Shape, Solid};
use super::{Aabb, Mask, Piece, Region, Shortlist, turn_of};
use dotbsp_manifest::{Hull, HullKind, Manifest, Material, Prop, Terrain, Treatment};
use dotbsp_plugin::component::Pose;
use glam::{DMat3, DVec3, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use std::collections::BTreeMap;
use std::ops::Range;

/// The box in which a pickup is taken. Most name no model.
pub(crate) const PICKUP: [Vec3; 2] = [Vec3::new(-16.0, -16.0, -16.0), Vec3::new(16.0, 16.0, 16.0)];
/// Content bits of a brush.
const WINDOW: u32 = 0x2;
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
    /// For each model, its solids when it is not scaled.
    models: Vec<Range<usize>>,
    pickup: Range<usize>,
}

/// A piece that never moves. A number is an index into the solids.
#[derive(Debug)]
enum Fixed {
    Brush(usize),
    Prop(usize, Box<Placement>),
    Triangle {
        corners: [Vec3; 3],
        mask: Mask,
        grip: f32,
    },
}

#[derive(Debug)]
struct Placement {
    offset: DVec3,
    turn: Option<DMat3>,
    bounds: Aabb,
    planes: KeptPlanes,
}

/// The solids that have been made for props, by model, the bits of the scale, and solidity.
type PropSolids = BTreeMap<(u32, [u32; 3], bool), Range<usize>>;

impl Scenery {
    /// A part of the manifest that refers to something missing is left out.
    pub fn new(manifest: &Manifest) -> Self {
        let mut scenery = Self::default();
        let mut brush_models = Vec::new();
        for model in &manifest.brush_models {
            let hulls = model.hulls.iter();
            let hulls = hulls.filter(|hull| hull.kind != HullKind::Skybox);
            brush_models.push(scenery.add(hulls.map(|hull| brush_solid(manifest, hull))));
        }
        let mut props = PropSolids::new();
        scenery.add_entities(manifest, &brush_models, &mut props);

        for index in brush_models.first().cloned().unwrap_or_default() {
            if scenery.solids[index].mask != Mask::NONE {
                scenery.fixed.push(Fixed::Brush(index));
            }
        }
        scenery.add_static_props(manifest, &mut props);
        for model in 0..manifest.models.len() as u32 {
            let prop = Prop {
                model,
                scale: Vec3::ONE,
                solid: true,
                rigid: false,
                light: None,
            };
            let solids = scenery.solids_of_prop(manifest, &prop, &mut props);
            scenery.models.push(solids);
        }
        for patch in &manifest.terrain {
            scenery.add_terrain(manifest, patch);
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

    /// The pieces that never move and lie in a box.
    pub fn within(&self, bounds: Aabb) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        self.gather(&Region::Box(bounds), &Shortlist::default(), &mut pieces);
        pieces
    }

    /// The number and the corners of each piece of a kind in a box, in the order of their numbers.
    pub(crate) fn corners(&self, bounds: Aabb, mask: Mask) -> Vec<(u32, Vec<Vec3>)> {
        let mut found = Vec::new();
        for leaf in Region::Box(bounds).leaves(&self.tree) {
            let piece = self.piece(&self.fixed[leaf as usize]);
            if piece.mask.meets(mask) {
                let corners = piece.corners().into_iter();
                found.push((leaf, corners.map(|corner| corner.as_vec3()).collect()));
            }
        }
        found
    }

    pub(crate) fn cover(&self, list: &mut Shortlist, bounds: Aabb) {
        list.cover(&self.tree, bounds);
    }

    pub(crate) fn gather<'a>(&'a self, region: &Region, list: &Shortlist, to: &mut Vec<Piece<'a>>) {
        list.each_leaf(&self.tree, region, |leaf| {
            to.push(self.piece(&self.fixed[leaf as usize]));
        });
    }

    /// The solids of an entity, by its index in the manifest.
    pub(crate) fn shape(&self, source: u32) -> &[Solid] {
        self.shapes
            .get(source as usize)
            .map_or(&[], |shape| &self.solids[shape.clone()])
    }

    /// The solids of a model, by its index in the manifest.
    pub(crate) fn model(&self, index: u32) -> &[Solid] {
        self.models
            .get(index as usize)
            .map_or(&[], |shape| &self.solids[shape.clone()])
    }

    /// The box of a pickup.
    pub(crate) fn pickup(&self) -> &[Solid] {
        &self.solids[self.pickup.clone()]
    }

    #[inline(always)]
    fn piece<'a>(&'a self, fixed: &'a Fixed) -> Piece<'a> {
        match fixed {
            Fixed::Brush(index) => self.solids[*index].placed(DVec3::ZERO, None),
            Fixed::Prop(index, placement) => {
                let solid = &self.solids[*index];
                let shape = Shape::Hull {
                    solid,
                    offset: placement.offset,
                    turn: placement.turn,
                    kept: Some(&placement.planes),
                };
                Piece::new(shape, placement.bounds, solid.mask, solid.grip)
            }
            &Fixed::Triangle {
                corners,
                mask,
                grip,
            } => {
                let bounds = Aabb::around(corners.map(DVec3::from));
                Piece::new(Shape::Triangle(corners), bounds, mask, grip)
            }
        }
    }

    fn add(&mut self, solids: impl IntoIterator<Item = Solid>) -> Range<usize> {
        let start = self.solids.len();
        let solids = solids.into_iter().filter(|solid| !solid.points.is_empty());
        self.solids.extend(solids);
        start..self.solids.len()
    }

    fn add_entities(
        &mut self,
        manifest: &Manifest,
        brush_models: &[Range<usize>],
        props: &mut PropSolids,
    ) {
        let corners = dotbsp_manifest::space::Bounds(PICKUP[0], PICKUP[1]).corners();
        self.pickup = self.add([solid(&[], &corners, Vec3::ONE, Mask::NONE)]);
        for entity in &manifest.entities {
            let brushes = entity
                .brush_model
                .and_then(|model| brush_models.get(model as usize));
            let shape = if entity.treatment == Treatment::Pickup {
                self.pickup.clone()
            } else if let Some(brushes) = brushes {
                brushes.clone()
            } else if let Some(prop) = &entity.prop {
                self.solids_of_prop(manifest, prop, props)
            } else {
                0..0
            };
            self.shapes.push(shape);
        }
    }

    fn add_static_props(&mut self, manifest: &Manifest, props: &mut PropSolids) {
        for placed in &manifest.static_props {
            if !placed.prop.solid {
                continue;
            }
            let offset = placed.origin.into();
            let turn = turn_of(&Pose::new(placed.origin, placed.angles));
            for index in self.solids_of_prop(manifest, &placed.prop, props) {
                let placement = Placement {
                    offset,
                    turn,
                    bounds: self.solids[index].placed(offset, turn).bounds,
                    planes: KeptPlanes::new(),
                };
                self.fixed.push(Fixed::Prop(index, Box::new(placement)));
            }
        }
    }

    fn add_terrain(&mut self, manifest: &Manifest, patch: &Terrain) {
        let material = material(manifest, patch.material);
        let is_climbable = material.is_some_and(|material| material.climbable);
        for triangle in &patch.triangles {
            let corners = triangle.map(|index| patch.points.get(index as usize).copied());
            if let [Some(a), Some(b), Some(c)] = corners
                && (b - a).cross(c - a).length_squared() > 1e-6
            {
                self.fixed.push(Fixed::Triangle {
                    corners: [a, b, c],
                    mask: Mask::WALL.with_if(is_climbable, Mask::LADDER),
                    grip: grip(material),
                });
            }
        }
    }

    /// Props that look and collide alike share their solids.
    fn solids_of_prop(
        &mut self,
        manifest: &Manifest,
        prop: &Prop,
        props: &mut PropSolids,
    ) -> Range<usize> {
        let Some(model) = manifest.models.get(prop.model as usize) else {
            return 0..0;
        };
        let mask = if prop.solid {
            Mask::WALL.with_if(model.climbable, Mask::LADDER)
        } else {
            Mask::NONE
        };
        let hulls = model.hulls.iter();
        let solids = hulls.map(|hull| solid(&hull.planes, &hull.points, prop.scale, mask));
        let scale = prop.scale.to_array().map(f32::to_bits);
        let known = props.entry((prop.model, scale, prop.solid));
        known.or_insert_with(|| self.add(solids)).clone()
    }
}

fn brush_solid(manifest: &Manifest, hull: &Hull) -> Solid {
    let sides = hull.climbable.iter();
    let sides = sides.filter_map(|&index| hull.planes.get(index as usize));
    Solid {
        has_bevels: true,
        grip: grip(material(manifest, hull.material)),
        climbable_sides: sides.map(|plane| Vec3::from_slice(plane).into()).collect(),
        ..solid(&hull.planes, &hull.points, Vec3::ONE, brush_mask(hull))
    }
}

/// A solid with no bevel planes and the usual grip.
fn solid(planes: &[[f32; 4]], points: &[Vec3], scale: Vec3, mask: Mask) -> Solid {
    let planes = planes.iter().filter_map(|&[x, y, z, distance]| {
        let normal = Vec3::new(x, y, z).as_dvec3() / scale.as_dvec3();
        Some((
            normal.try_normalize()?,
            f64::from(distance) / normal.length(),
        ))
    });
    let points: Vec<Vec3> = points.iter().map(|&point| point * scale).collect();
    let planes = Vec::from_iter(planes);
    Solid {
        sides: sides_of(&planes),
        planes,
        bounds: Aabb::around(points.iter().map(|point| point.as_dvec3())),
        points,
        has_bevels: false,
        mask,
        grip: 1.0,
        climbable_sides: Vec::new(),
        edges: Default::default(),
    }
}

fn sides_of(planes: &[(DVec3, f64)]) -> Option<Aabb> {
    let first = planes.first_chunk::<6>()?;
    let [west, east, south, north, down, up] = first.map(|(_, distance)| distance);
    (first.map(|(normal, _)| normal) == SIDES).then(|| Aabb {
        low: -DVec3::new(west, south, down),
        high: DVec3::new(east, north, up),
    })
}

fn brush_mask(hull: &Hull) -> Mask {
    let is_wall = hull.kind == HullKind::Solid;
    let is_water = hull.kind == HullKind::Water;
    let is_ladder = hull.kind == HullKind::Ladder || !hull.climbable.is_empty();
    Mask::NONE
        .with_if(hull.solid, Mask::PLAYER)
        .with_if(is_wall && hull.contents & GRATE == 0, Mask::SHOT)
        .with_if(is_wall, Mask::THING)
        .with_if(is_wall && hull.contents & WINDOW != 0, Mask::CLEAR)
        .with_if(is_ladder, Mask::LADDER)
        .with_if(is_water, Mask::LIQUID)
        .with_if(is_water && hull.contents & SLIME != 0, Mask::SLIME)
}

fn material(manifest: &Manifest, index: Option<u32>) -> Option<&Material> {
    manifest.materials.get(index? as usize)
}

fn grip(material: Option<&Material>) -> f32 {
    let friction = material.map_or(USUAL_FRICTION, |material| material.friction);
    (friction / USUAL_FRICTION).clamp(0.0, 1.0)
}
