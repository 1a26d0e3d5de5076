//! Checks every index and coordinate once, so that the handles need not.

use super::{Bsp, span};
use crate::entities::Entity;
use crate::{Error, Result, limits};
use glam::Vec3;
use std::ops::Range;

/// The compiler's own limit is 128, before it adds bevels.
const MAX_BRUSH_SIDES: u32 = 4096;
/// Maps end at 16,384, or 131,072 in the widest branch.
const MAX_COORDINATE: f32 = 1e7;

impl Bsp<'_> {
    pub(super) fn check(&self) -> Result<()> {
        if self.models.is_empty() {
            return Err(Error::damaged("the map has no world model"));
        }
        for (count, what) in [
            (self.brushes.len(), "brushes"),
            (self.models.len(), "brush models"),
            (self.terrain.info.len(), "displacements"),
            (self.static_props.len(), "static props"),
            (self.overlays.len() + self.water_overlays.len(), "overlays"),
            (self.world_lights.len(), "lights"),
        ] {
            limits::within(count, limits::RECORDS_OF_A_KIND, what)?;
        }
        self.check_surfaces()?;
        self.check_tree()?;
        self.check_brushes()?;
        self.check_terrain()?;
        self.check_placed()
    }

    /// Limits the geometry that the entities place. Otherwise a small file whose entities all name
    /// one large model would convert to a huge one.
    pub(super) fn check_use(&self, entities: &[Entity]) -> Result<()> {
        let triangles = |face: super::Face| match face.displacement() {
            Some(terrain) => 2 << (2 * terrain.info.power),
            None => face.corners().count(),
        };
        let models = 0..self.models.len();
        let mut parts: Vec<usize> = models
            .map(|model| self.faces_of(model).map(triangles).sum())
            .collect();
        for (brush, model) in self.brushes.iter().zip(&self.brush_models) {
            if let Some(model) = model {
                parts[*model as usize] += brush.side_count as usize;
            }
        }
        let used = entities.iter().filter_map(Entity::peek_brush_model);
        let placed = used.chain([0]).filter_map(|model| parts.get(model)).sum();
        limits::within(
            placed,
            limits::PLACED_GEOMETRY,
            "triangles and brush sides in place",
        )
    }

    fn check_surfaces(&self) -> Result<()> {
        each("plane", &self.planes, |plane| {
            in_bounds(plane.normal).and(in_bounds(Vec3::splat(plane.distance)))
        })?;
        each("vertex", &self.vertices, |&vertex| in_bounds(vertex))?;
        each("texinfo", &self.texinfo, |info| {
            if self
                .nameless_textures
                .binary_search(&(info.texdata as usize))
                .is_ok()
            {
                return Err(format!("names texture {}, which has no name", info.texdata));
            }
            optional("texture", info.texdata, &self.textures)
        })?;
        each("surfedge", &self.surfedges, |surfedge| {
            let edge = surfedge.unsigned_abs() as usize;
            index("edge", edge, &self.edges)?;
            index(
                "vertex",
                self.edges[edge][usize::from(*surfedge < 0)].into(),
                &self.vertices,
            )
        })?;
        each("primitive", &self.primitives, |primitive| {
            range(
                "indices",
                span(primitive.first_index, primitive.index_count),
                &self.primitive_indices,
            )
        })?;
        each("face", &self.faces, |face| {
            index("plane", face.plane.into(), &self.planes)?;
            range(
                "surfedges",
                span(face.first_edge, face.edge_count),
                &self.surfedges,
            )?;
            range(
                "primitives",
                span(face.first_primitive, face.primitive_count & 0x7fff),
                &self.primitives,
            )?;
            optional("texinfo", face.texinfo.into(), &self.texinfo)?;
            optional("displacement", face.displacement.into(), &self.terrain.info)?;
            let terrain = self.terrain.info.get(face.displacement as usize);
            if terrain.is_some_and(|info| info.power == 0) {
                return Err("is displaced with power 0".to_owned());
            }
            if face.displacement >= 0 && face.edge_count != 4 {
                return Err(format!("is displaced but has {} corners", face.edge_count));
            }
            Ok(())
        })?;
        let corners = self.faces.iter().map(|face| usize::from(face.edge_count));
        check_overlap("faces", corners.sum(), self.surfedges.len())
    }

    fn check_tree(&self) -> Result<()> {
        let child = |child: i32| match usize::try_from(child) {
            Ok(node) => index("node", node, &self.nodes),
            Err(_) => index("leaf", !child as usize, &self.leaves),
        };
        each("model", &self.models, |model| {
            range(
                "faces",
                span(model.first_face, model.face_count),
                &self.faces,
            )?;
            child(model.head_node)
        })?;
        each("node", &self.nodes, |node| {
            index("plane", node.plane as usize, &self.planes)?;
            node.children.into_iter().try_for_each(child)
        })?;
        each("leaf", &self.leaves, |leaf| {
            range(
                "leaf faces",
                span(leaf.first_face, leaf.face_count),
                &self.leaf_faces,
            )?;
            range(
                "leaf brushes",
                span(leaf.first_brush, leaf.brush_count),
                &self.leaf_brushes,
            )
        })?;
        each("leaf face", &self.leaf_faces, |&face| {
            index("face", face.into(), &self.faces)
        })?;
        each("leaf brush", &self.leaf_brushes, |&brush| {
            index("brush", brush.into(), &self.brushes)
        })?;
        let faces = self.models.iter().map(|model| model.face_count as usize);
        check_overlap("models", faces.sum(), self.faces.len())
    }

    fn check_brushes(&self) -> Result<()> {
        each("brush", &self.brushes, |brush| {
            if brush.side_count > MAX_BRUSH_SIDES {
                return Err(format!(
                    "has {} sides, over the limit of {MAX_BRUSH_SIDES}",
                    brush.side_count
                ));
            }
            range(
                "sides",
                span(brush.first_side, brush.side_count),
                &self.brush_sides,
            )
        })?;
        each("brush side", &self.brush_sides, |side| {
            index("plane", side.plane.into(), &self.planes)
        })?;
        let sides = self.brushes.iter().map(|brush| brush.side_count as usize);
        check_overlap("brushes", sides.sum(), self.brush_sides.len())
    }

    fn check_terrain(&self) -> Result<()> {
        let terrain = &self.terrain;
        each("displacement vertex", &terrain.vertices, |vertex| {
            in_bounds(vertex.direction * vertex.distance)
        })?;
        each("displacement", &terrain.info, |info| {
            // A blank one, which no face may name.
            if info.power == 0 {
                return Ok(());
            }
            if !(1..=4).contains(&info.power) {
                return Err(format!("has power {}", info.power));
            }
            let width = (1u32 << info.power) + 1;
            range(
                "vertices",
                span(info.first_vertex, width * width),
                &terrain.vertices,
            )?;
            index("face", info.face.into(), &self.faces)?;
            match self.faces[usize::from(info.face)].edge_count {
                4 => Ok(()),
                corners => Err(format!("lies on a face with {corners} corners")),
            }
        })?;
        let vertices = terrain
            .info
            .iter()
            .filter(|info| info.power > 0)
            .map(|info| ((1 << info.power) + 1_usize).pow(2));
        check_overlap("displacements", vertices.sum(), terrain.vertices.len())
    }

    fn check_placed(&self) -> Result<()> {
        each("static prop", &self.static_props, |prop| {
            in_bounds(prop.origin).and(in_bounds(prop.angles))
        })?;
        for overlays in [&self.overlays, &self.water_overlays] {
            each("overlay", overlays, |overlay| {
                optional("texinfo", overlay.texinfo.into(), &self.texinfo)?;
                overlay
                    .faces
                    .iter()
                    .try_for_each(|&face| index("face", face as usize, &self.faces))
            })?;
        }
        Ok(())
    }
}

/// The error says what is wrong with one record. [`each`] puts the record's name before it.
type Verdict = std::result::Result<(), String>;

fn each<T>(name: &str, records: &[T], check: impl Fn(&T) -> Verdict) -> Result<()> {
    records.iter().enumerate().try_for_each(|(at, record)| {
        check(record).map_err(|fault| Error::damaged(format!("{name} {at} {fault}")))
    })
}

fn index<T>(name: &str, at: usize, among: &[T]) -> Verdict {
    if at < among.len() {
        return Ok(());
    }
    Err(format!(
        "names {name} {at}, and the map has {}",
        among.len()
    ))
}

/// An index that is negative for "none". Index 0 is a real one.
fn optional<T>(name: &str, at: i32, among: &[T]) -> Verdict {
    usize::try_from(at).map_or(Ok(()), |at| index(name, at, among))
}

fn range<T>(name: &str, span: Range<usize>, among: &[T]) -> Verdict {
    if span.is_empty() || span.end <= among.len() {
        return Ok(());
    }
    Err(format!(
        "names {name} {span:?}, and the map has {}",
        among.len()
    ))
}

fn in_bounds(point: Vec3) -> Verdict {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    Err(format!("lies at {point}"))
}

/// Refuses records whose ranges overlap heavily. Otherwise a small file whose records all claim
/// the same range would convert to a huge one.
fn check_overlap(name: &str, claimed: usize, held: usize) -> Result<()> {
    if claimed <= held.saturating_mul(4) {
        return Ok(());
    }
    Err(Error::damaged(format!(
        "its {name} claim {claimed} parts between them, and the map has {held}"
    )))
}
