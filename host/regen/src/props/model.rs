//! What stands in for one model: its size, shape, collision and what breaks it.

use super::{own_glb, shapes};
use crate::Result;
use crate::glb::Finish;
use crate::hulls::tidy;
use crate::map::{FAR, Map};
use crate::mesh::Mesh;
use crate::stand_ins::StandIns;
use dotbsp_formats::convex::{Convex, HalfSpace};
use dotbsp_formats::{mdl, number};
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{Breakable, Collision, Shape, SizedBy};
use dotbsp_rules::library::Library;
use dotbsp_rules::rows::{Anchor, ModelRow};
use glam::Vec3;

/// The side of a model that nothing is known about: too small to bar a way or a view.
const UNKNOWN_SIZE: f32 = 16.0;

pub(crate) struct Model {
    pub record: dotbsp_manifest::Model,
    pub parts: Vec<(Finish, Mesh)>,
}

/// What is drawn, and the convex pieces of it that are solid.
pub(super) struct ModelGeometry {
    pub parts: Vec<(Finish, Mesh)>,
    pub solids: Vec<Convex>,
    pub bounds: Bounds,
}

impl Model {
    /// `clearance` is how high above the floor the map usually puts its origin.
    pub(super) fn resolve(
        map: &Map,
        path: &str,
        clearance: Option<f32>,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let library = Library::get();
        let blank = ModelRow::default();
        let row = map.rules.model(path).map_or(&blank, |rule| &rule.row);
        let header = map
            .records
            .model(path)
            .filter(|header| header.bounds.iter().all(|corner| corner.length() < FAR));
        let scale = row.scale.unwrap_or(1.0);

        // If the row names no texture, the model's surface or its name says what it is made of.
        let clues = header
            .iter()
            .map(|header| header.surface.as_str())
            .chain([path]);
        let by_name = || {
            clues
                .flat_map(|clue| library.by_name(clue))
                .find(|texture| texture.kind == Default::default())
        };
        let texture = row
            .texture
            .as_ref()
            .map(|id| library.texture(id))
            .or_else(by_name)
            .unwrap_or(&library.textures[0]);

        let (shape, sized_by, geometry) = match &row.glb {
            Some(file) => (
                "file",
                SizedBy::Table,
                own_glb::read(file, scale, map.metres_per_unit, stand_ins)?,
            ),
            None => {
                let shape = row.shape.as_deref().unwrap_or("box");
                let (Bounds(mins, maxs), sized_by) =
                    bounds(header.as_ref(), row, clearance.map(|height| height / scale));
                let builder = shapes::ShapeBuilder {
                    bounds: Bounds(mins * scale, maxs * scale),
                    is_turned: row.size.is_some_and(|size| {
                        (size.x - size.y) * ((maxs - mins).x - (maxs - mins).y) < 0.0
                    }),
                    texture,
                    colour: row.colour,
                };
                (
                    shape,
                    sized_by,
                    builder.geometry(&library.shapes[shape], stand_ins),
                )
            }
        };

        let collision = row.collision.unwrap_or_default();
        let hulls = match collision {
            Collision::Hull => geometry.solids.iter().map(hull).collect(),
            Collision::Box => vec![hull(&Convex::new(&HalfSpace::of_box(
                geometry.bounds.0.as_dvec3(),
                geometry.bounds.1.as_dvec3(),
            )))],
            Collision::None => Vec::new(),
        };
        let recorded_surface = header
            .as_ref()
            .map(|header| header.surface.clone())
            .filter(|surface| !surface.is_empty());
        let record = dotbsp_manifest::Model {
            path: path.to_owned(),
            shape: shape.to_owned(),
            bounds: geometry.bounds,
            sized_by,
            collision,
            hulls,
            physics: row.physics,
            mass: header
                .as_ref()
                .map(|header| header.mass)
                .filter(|mass| (0.01..FAR).contains(mass))
                .or(row.mass),
            climbable: recorded_surface
                .as_ref()
                .is_some_and(|surface| map.records.is_climbable(surface)),
            surface: recorded_surface.unwrap_or(texture.surface.clone()),
            breakable: breakable(map, header.as_ref(), row),
        };
        Ok(Self {
            record,
            parts: geometry.parts,
        })
    }
}

fn bounds(
    header: Option<&mdl::Header>,
    row: &ModelRow,
    clearance: Option<f32>,
) -> (Bounds, SizedBy) {
    if let Some(mdl::Header {
        bounds: [mins, maxs],
        ..
    }) = header
    {
        return (Bounds(*mins, maxs.max(mins + 0.25)), SizedBy::Record);
    }
    let size = row.size.unwrap_or(Vec3::splat(UNKNOWN_SIZE));
    let mut origin_at = match row.anchor {
        Anchor::Base => Vec3::new(0.5, 0.5, 0.0),
        Anchor::Centre => Vec3::splat(0.5),
        Anchor::Top => Vec3::new(0.5, 0.5, 1.0),
        Anchor::Hinge => Vec3::new(0.5, 0.0, 0.5),
    };
    // A row can only guess where the origin is. If the floor is within reach, the prop stands on it.
    if let Some(height) = clearance
        && height / size.z < 0.8
    {
        origin_at.z = height / size.z;
    }
    let sized_by = if row.size.is_some() {
        SizedBy::Table
    } else {
        SizedBy::Default
    };
    (
        Bounds(Vec3::ZERO - size * origin_at, size * (1.0 - origin_at)),
        sized_by,
    )
}

fn hull(solid: &Convex) -> Shape {
    let planes = solid.sides.iter().map(|side| {
        side.plane
            .normal
            .extend(side.plane.distance)
            .as_vec4()
            .into()
    });
    Shape {
        planes: planes.collect(),
        points: solid.corners().into_iter().map(tidy).collect(),
    }
}

/// From the row, or else from the model's prop data. Health 0 does not break.
fn breakable(map: &Map, header: Option<&mdl::Header>, row: &ModelRow) -> Option<Breakable> {
    let prop_data = header.and_then(|header| header.prop_data.as_ref());
    let recorded = |key| {
        map.records
            .script(|scripts| scripts.prop_value(prop_data?, key))
    };
    Some(Breakable {
        health: row
            .health
            .or(recorded("health").map(number::float))
            .filter(|health| *health > 0.0)?,
        gibs: row
            .gibs
            .clone()
            .or(recorded("breakable_model").map(str::to_lowercase)),
        explosive_damage: recorded("explosive_damage").map(number::float),
        explosive_radius: recorded("explosive_radius").map(number::float),
    })
}
