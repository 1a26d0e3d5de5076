//! Builds a generated model: a shape's convex parts, stretched to the model's bounds.

use super::model::ModelGeometry;
use crate::glb::Finish;
use crate::mesh::Mesh;
use crate::stand_ins::StandIns;
use dotbsp_formats::convex::{Convex, HalfSpace};
use dotbsp_manifest::space::Bounds;
use dotbsp_rules::library::{Form, Library, Part, Texture};
use dotbsp_rules::pack::Packs;
use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};

/// How many sides a round part has.
const FACETS: u8 = 10;

pub(super) struct ShapeBuilder {
    pub bounds: Bounds,
    /// The real model is long where the shape is short, so X and Y change places.
    pub is_turned: bool,
    pub texture: &'static Texture,
    pub colour: Option<Vec3>,
}

impl ShapeBuilder {
    pub fn geometry(
        &self,
        shape: &[Part],
        packs: &Packs,
        stand_ins: &mut StandIns,
    ) -> crate::Result<ModelGeometry> {
        let mut geometry = ModelGeometry {
            parts: Vec::new(),
            solids: Vec::new(),
            bounds: self.bounds,
        };
        for part in shape {
            let texture = part
                .texture
                .as_ref()
                .map_or(self.texture, |id| Library::get().texture(id));
            let colour = part.colour.or(self.colour).unwrap_or(texture.colour);
            let finish = Finish::of_stand_in(packs, texture, colour, stand_ins)?;
            let (solid, bounds) = self.solid(part);
            let mut mesh = Mesh::default();
            mesh.add_solid(&solid, |point, normal| {
                uv(point, normal, bounds, texture.size)
            });
            match geometry
                .parts
                .iter_mut()
                .find(|(known, _)| *known == finish)
            {
                Some((_, known)) => known.append(&mesh),
                None => geometry.parts.push((finish, mesh)),
            }
            if part.solid {
                geometry.solids.push(solid);
            }
        }
        Ok(geometry)
    }

    fn solid(&self, part: &Part) -> (Convex, Bounds) {
        let place = |corner: Vec3| {
            self.bounds.0 + self.bounds.size() * if self.is_turned { corner.yxz() } else { corner }
        };
        let bounds = Bounds(place(part.bounds.0), place(part.bounds.1));
        let centre = bounds.centre().as_dvec3();
        let half = bounds.size().as_dvec3() / 2.0;
        let mut planes = HalfSpace::of_box(centre - half, centre + half);
        planes.extend(round_sides(part.form).into_iter().map(|(normal, point)| {
            let turn = |vector: DVec3| if self.is_turned { vector.yxz() } else { vector };
            HalfSpace::through(turn(normal) / half, centre + turn(point) * half)
        }));
        (Convex::new(&planes), bounds)
    }
}

/// The planes that round a form off, each as a normal and a point, in a cube from -1 to 1.
fn round_sides(form: Form) -> Vec<(DVec3, DVec3)> {
    let ring = |offset: f64| {
        (0..FACETS).map(move |step| {
            let (sin, cos) = libm::sincos(
                (f64::from(step) + offset) / f64::from(FACETS) * std::f64::consts::TAU,
            );
            DVec3::new(cos, sin, 0.0)
        })
    };
    // Just inside the cube, so that no side lies on one of the cube's own.
    let touching = |way: DVec3| (way, way.normalize() * 0.95);
    match form {
        Form::Box => Vec::new(),
        Form::Drum => ring(0.0).map(touching).collect(),
        Form::Wheel => ring(0.0).map(|way| touching(way.zxy())).collect(),
        Form::Log => ring(0.0).map(|way| touching(way.xzy())).collect(),
        Form::Cone => ring(0.0)
            .map(|way| (way * 2.0 + DVec3::Z, way * 0.95 - DVec3::Z))
            .collect(),
        Form::Ball => {
            let bands = [(-1.7, 0.0), (-0.6, 0.5), (0.0, 0.0), (0.6, 0.5), (1.7, 0.0)];
            bands
                .into_iter()
                .flat_map(|(rise, offset)| ring(offset).map(move |way| touching(way.with_z(rise))))
                .collect()
        }
    }
}

/// Projects along the nearest axis. A texture with no size of its own covers the part once.
fn uv(point: Vec3, normal: Vec3, part: Bounds, size: Option<f32>) -> Vec2 {
    let place = (point - part.0) / size.map_or(part.size(), Vec3::splat);
    match normal.abs().max_position() {
        0 => Vec2::new(place.y, 1.0 - place.z),
        1 => Vec2::new(place.x, 1.0 - place.z),
        _ => place.xy(),
    }
}
