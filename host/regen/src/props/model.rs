//! One model: its size, what is drawn for it, its collision and what breaks it.

use super::fit::Surroundings;
use super::{bounds, own_glb, pack_model, shapes};
use crate::Result;
use crate::glb::Finish;
use crate::hulls::tidy;
use crate::map::{FAR, Map};
use crate::mesh::Mesh;
use crate::originals;
use crate::stand_ins::StandIns;
use dotbsp_formats::convex::{Convex, HalfSpace};
use dotbsp_formats::mdl::{self, BodyChoice};
use dotbsp_formats::number;
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{Breakable, Collision, ORIGINAL, Sequence, Shape, SizedBy};
use dotbsp_rules::library::{Library, Texture};
use dotbsp_rules::rows::ModelRow;
use dotbsp_rules::{OwnFile, Tier};
use glam::{Affine3A, Vec3};

/// Where a model's `shape` is the glb of a row or a pack.
const FILE: &str = "file";

pub(crate) struct Model {
    pub record: dotbsp_manifest::Model,
    pub parts: Vec<Part>,
    /// Nothing but a word of its name speaks for its size.
    pub is_a_guess: bool,
}

/// Triangles of one material.
pub(crate) struct Part {
    /// At least one.
    pub skins: Vec<Finish>,
    /// `None` for a part that every prop of the model has.
    pub body: Option<BodyChoice>,
    pub mesh: Mesh,
    /// For each vertex of an original.
    pub weights: Vec<mdl::Weights>,
}

/// What is drawn, and the convex pieces of it that are solid.
pub(crate) struct ModelGeometry {
    pub parts: Vec<(Finish, Mesh)>,
    pub solids: Vec<Convex>,
    pub bounds: Bounds,
}

/// What a model is without an original or a pack.
struct StandIn<'a> {
    shape: &'a str,
    geometry: ModelGeometry,
    sized_by: SizedBy,
    is_turned: bool,
    is_a_guess: bool,
}

impl Model {
    pub(super) fn resolve(
        map: &Map,
        path: &str,
        surroundings: &Surroundings,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let (rule, blank) = (map.rules.model(path), ModelRow::default());
        let row = rule.map_or(&blank, |rule| &rule.row);
        let is_vague = rule.is_none_or(|rule| rule.origin.tier == Tier::Default);
        let header = map.records.model(path);
        let header = header.filter(|it| it.bounds.iter().all(|corner| corner.length() < FAR));
        let recorded = header.as_ref().map(|header| {
            let [mins, maxs] = header.bounds.map(|it| it * row.scale.unwrap_or(1.0));
            Bounds(mins, maxs.max(mins + 0.25))
        });
        let texture = texture_of(path, row, header.as_ref());
        let original = match row.glb {
            None => originals::model::read(map, path, texture, stand_ins)?,
            Some(_) => None,
        };
        let shape = row.shape.as_deref().unwrap_or("box");
        let ids = [row.stand_in.as_deref().unwrap_or(shape), shape];
        let art = if row.glb.is_none() && original.is_none() && shape != "none" {
            map.packs.models.find(path, &ids)
        } else {
            None
        };

        // A stand-in that is not drawn still gives its collision, and none of its files.
        let mut unused = StandIns::default();
        let files = if original.is_some() || art.is_some() {
            &mut unused
        } else {
            &mut *stand_ins
        };
        let stand_in = match &row.glb {
            Some(file) => StandIn::of_file(map, file, row, recorded, surroundings, files)?,
            None => {
                StandIn::generated(map, row, (is_vague, texture), recorded, surroundings, files)?
            }
        };
        let StandIn {
            geometry,
            is_turned,
            ..
        } = stand_in;
        let mut collision = row.collision.unwrap_or_default();
        let (bounds, mut hulls) = (geometry.bounds, geometry.hulls(collision));
        let (shape, parts) = match (original, art) {
            (Some(original), _) => {
                if let Some(own) = original
                    .hulls
                    .filter(|_| is_vague || row.collision.is_none())
                {
                    (collision, hulls) = (Collision::Hull, own);
                }
                (ORIGINAL, original.parts)
            }
            (None, Some(art)) => {
                let fitted = pack_model::fitted(&art.row, bounds, is_turned, stand_ins)?;
                (FILE, fitted.into_parts())
            }
            (None, None) => (stand_in.shape, geometry.into_parts()),
        };
        let surface = header.as_ref().map(|header| header.surface.clone());
        let surface = surface.filter(|surface| !surface.is_empty());
        let mass = header.as_ref().map(|header| header.mass);
        let may_animate = surroundings.props.iter().any(|it| it.may_animate);
        let sequences = may_animate
            .then(|| map.records.sequences(path))
            .into_iter()
            .flatten();
        let sequences = sequences.map(|it| Sequence {
            name: it.name,
            seconds: it.seconds,
            loops: it.loops,
        });
        let has_a_rig = may_animate && shape == ORIGINAL;
        let record = dotbsp_manifest::Model {
            sequences: sequences.collect(),
            rig: has_a_rig
                .then(|| originals::rig::write(map, path, &parts, stand_ins))
                .flatten(),
            path: path.to_owned(),
            shape: shape.to_owned(),
            bounds,
            sized_by: stand_in.sized_by,
            collision,
            hulls,
            physics: row.physics,
            mass: mass.filter(|mass| (0.01..FAR).contains(mass)).or(row.mass),
            climbable: surface
                .as_ref()
                .is_some_and(|it| map.records.is_climbable(it)),
            surface: surface.unwrap_or(texture.surface.clone()),
            breakable: breakable(map, header.as_ref(), row),
        };
        Ok(Self {
            record,
            parts,
            is_a_guess: stand_in.is_a_guess,
        })
    }
}

impl<'a> StandIn<'a> {
    /// It keeps its own origin unless the row has an anchor, and stands where the original did.
    fn of_file(
        map: &Map,
        file: &OwnFile,
        row: &ModelRow,
        recorded: Option<Bounds>,
        surroundings: &Surroundings,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let units = row.scale.unwrap_or(1.0) / map.metres_per_unit;
        let mut geometry = own_glb::read(file, units, stand_ins)?;
        let own = geometry.bounds;
        let anchored = row.anchor.map(|it| bounds::around_origin(own.size(), it));
        let mut low = bounds::on_the_floor(anchored.unwrap_or(own), row, surroundings).0;
        if let (Some(recorded), None) = (recorded, anchored) {
            low.z = recorded.0.z;
        }
        geometry.transform(Affine3A::from_translation(low - own.0));
        Ok(Self {
            shape: FILE,
            geometry,
            sized_by: SizedBy::Table,
            is_turned: false,
            is_a_guess: false,
        })
    }

    fn generated(
        map: &Map,
        row: &'a ModelRow,
        (is_vague, texture): (bool, &'static Texture),
        recorded: Option<Bounds>,
        surroundings: &Surroundings,
        stand_ins: &mut StandIns,
    ) -> Result<Self> {
        let (bounds, sized_by, is_a_guess) = match recorded {
            Some(bounds) => (bounds, SizedBy::Record, false),
            None => {
                let guess = bounds::guess(row, is_vague, surroundings);
                let sized_by = row.size.map_or(SizedBy::Default, |_| SizedBy::Table);
                (guess.bounds, sized_by, is_vague && !guess.is_a_barrier)
            }
        };
        let shape = row.shape.as_deref().unwrap_or("box");
        let longer = |size: Vec3| size.x - size.y;
        let builder = shapes::ShapeBuilder {
            bounds,
            is_turned: row
                .size
                .is_some_and(|it| longer(it) * longer(bounds.size()) < 0.0),
            texture,
            colour: row.colour,
        };
        Ok(Self {
            shape,
            geometry: builder.geometry(&Library::get().shapes[shape], map.packs, stand_ins)?,
            sized_by,
            is_turned: builder.is_turned,
            is_a_guess,
        })
    }
}

impl ModelGeometry {
    /// For one whose solids are boxes along the axes, and by a step that keeps them so.
    pub fn transform(&mut self, step: Affine3A) {
        let for_normals = step.matrix3.inverse().transpose();
        for vertex in self.parts.iter_mut().flat_map(|(_, it)| &mut it.vertices) {
            vertex.position = step.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize_or(Vec3::Z);
        }
        for solid in &mut self.solids {
            let own = Bounds::around(solid.corners().into_iter().map(tidy));
            *solid = solid_box(own.unwrap_or_default().moved(step));
        }
        self.bounds = self.bounds.moved(step);
    }

    fn hulls(&self, collision: Collision) -> Vec<Shape> {
        match collision {
            Collision::Hull => self.solids.iter().map(hull).collect(),
            Collision::Box => vec![hull(&solid_box(self.bounds))],
            Collision::None => Vec::new(),
        }
    }

    fn into_parts(self) -> Vec<Part> {
        let parts = self.parts.into_iter().map(|(finish, mesh)| Part {
            skins: vec![finish],
            body: None,
            weights: Vec::new(),
            mesh,
        });
        parts.collect()
    }
}

pub(super) fn solid_box(Bounds(mins, maxs): Bounds) -> Convex {
    Convex::new(&HalfSpace::of_box(mins.as_dvec3(), maxs.as_dvec3()))
}

/// If the row names no texture, the model's surface or its name says what it is made of.
fn texture_of(path: &str, row: &ModelRow, header: Option<&mdl::Header>) -> &'static Texture {
    let library = Library::get();
    let clues = header.iter().map(|it| it.surface.as_str()).chain([path]);
    let mut named = clues.flat_map(|clue| library.by_name(clue));
    let of_row = row.texture.as_ref().map(|id| library.texture(id));
    let found = of_row.or_else(|| named.find(|texture| texture.kind == Default::default()));
    found.unwrap_or(&library.textures[0])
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
