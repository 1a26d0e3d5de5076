//! Blanks the records that nothing leads to. Compilers leave junk in them, which the engine never meets.

use super::records::{Face, Model, Node, TexInfo};
use super::{Bsp, span};
use crate::entities::{self, Entity};
use bytemuck::Zeroable;
use std::borrow::Cow;
use std::ops::Range;

impl Bsp<'_> {
    /// Goes from the entities down, so that a blank record uses nothing in its turn.
    pub(super) fn blank_unused(&mut self) {
        self.blank_models();
        self.blank_tree();
        self.blank_faces();

        let sides = self
            .brushes
            .iter()
            .map(|it| span(it.first_side, it.side_count));
        blank(&mut self.brush_sides, sides, Zeroable::zeroed());
        let faces = self.faces.iter().filter(|face| face.edge_count > 0);
        let sides = self.brush_sides.iter().map(|it| it.plane);
        let planes = faces.map(|it| it.plane).chain(sides).map(usize::from);
        let planes = planes.chain(self.nodes.iter().map(|it| it.plane as usize));
        blank(&mut self.planes, planes.map(one), Zeroable::zeroed());

        // A brush side's texinfo is the compiler's note, and is not needed.
        let overlays = self.overlays.iter().chain(&self.water_overlays);
        let used = self
            .faces
            .iter()
            .map(|it| it.texinfo)
            .chain(overlays.map(|it| it.texinfo));
        let is_sound = |info: &TexInfo| {
            let texture = info.texdata as usize;
            texture < self.textures.len() && self.nameless_textures.binary_search(&texture).is_err()
        };
        let sound = (0..self.texinfo.len()).filter(|&at| is_sound(&self.texinfo[at]));
        let kept = Vec::from_iter(used.map(|it| it as usize).chain(sound).map(one));
        let untextured = TexInfo {
            texdata: -1,
            ..Zeroable::zeroed()
        };
        blank(&mut self.texinfo, kept, untextured);
    }

    fn blank_models(&mut self) {
        let entities = entities::parse(&self.entity_text).unwrap_or_default();
        let named = entities.iter().filter_map(Entity::peek_brush_model);
        let is_sound = |model: &Model| {
            let head = usize::try_from(model.head_node);
            span(model.first_face, model.face_count).end <= self.faces.len()
                && head.map_or((!model.head_node as usize) < self.leaves.len(), |it| {
                    it < self.nodes.len()
                })
        };
        let sound = (0..self.models.len()).filter(|&at| is_sound(&self.models[at]));
        let kept = Vec::from_iter(named.chain([0]).chain(sound).map(one));
        let empty = Model {
            head_node: -1,
            ..Zeroable::zeroed()
        };
        blank(&mut self.models, kept, empty);
    }

    fn blank_tree(&mut self) {
        let (mut is_reached, mut leaves) = (vec![false; self.nodes.len()], Vec::new());
        let mut pending = Vec::from_iter(self.models.iter().map(|it| it.head_node));
        while let Some(at) = pending.pop() {
            match usize::try_from(at) {
                Ok(node) if is_reached.get(node) == Some(&false) => {
                    is_reached[node] = true;
                    pending.extend(self.nodes[node].children);
                }
                Ok(_) => {}
                Err(_) => leaves.push(one(!at as usize)),
            }
        }
        let nodes = (0..is_reached.len()).filter(|&at| is_reached[at]);
        let end = Node {
            children: [-1; 2],
            ..Zeroable::zeroed()
        };
        blank(&mut self.nodes, nodes.map(one), end);
        blank(&mut self.leaves, leaves, Zeroable::zeroed());
        let faces = self
            .leaves
            .iter()
            .map(|it| span(it.first_face, it.face_count));
        blank(&mut self.leaf_faces, faces, 0);
        let lists = || {
            self.leaves
                .iter()
                .map(|it| span(it.first_brush, it.brush_count))
        };
        let in_use = blank(&mut self.leaf_brushes, lists(), 0);
        let brushes = in_use
            .into_iter()
            .map(|at| one(self.leaf_brushes[at].into()));
        blank(&mut self.brushes, brushes, Zeroable::zeroed());
    }

    fn blank_faces(&mut self) {
        let faces = self
            .models
            .iter()
            .map(|it| span(it.first_face, it.face_count));
        let empty = Face {
            texinfo: -1,
            displacement: -1,
            light_offset: -1,
            ..Zeroable::zeroed()
        };
        blank(&mut self.faces, faces, empty);
        let primitives = self
            .faces
            .iter()
            .map(|it| span(it.first_primitive, it.primitive_count & 0x7fff));
        blank(&mut self.primitives, primitives, Zeroable::zeroed());

        let corners = self
            .faces
            .iter()
            .map(|it| span(it.first_edge, it.edge_count));
        let in_use = blank(&mut self.surfedges, corners, 0);
        let surfedges = || in_use.iter().map(|&at| self.surfedges[at]);
        let edge_of = |surfedge: i32| surfedge.unsigned_abs() as usize;
        blank(&mut self.edges, surfedges().map(edge_of).map(one), [0; 2]);
        let start_of = |it: i32| Some(self.edges.get(edge_of(it))?[usize::from(it < 0)].into());
        blank(
            &mut self.vertices,
            surfedges().filter_map(start_of).map(one),
            Zeroable::zeroed(),
        );

        let displaced = self.faces.iter().map(|it| one(it.displacement as usize));
        blank(&mut self.terrain.info, displaced, Zeroable::zeroed());
        let sound = self
            .terrain
            .info
            .iter()
            .filter(|it| (1..=4).contains(&it.power));
        let points = sound.map(|it| span(it.first_vertex, ((1u32 << it.power) + 1).pow(2)));
        blank(&mut self.terrain.vertices, points, Zeroable::zeroed());
    }
}

fn one(at: usize) -> Range<usize> {
    at..at.saturating_add(1)
}

/// Overwrites the records that none of the ranges holds, and returns the places of the others.
fn blank<T: Copy>(
    records: &mut Cow<[T]>,
    used: impl IntoIterator<Item = Range<usize>>,
    blank: T,
) -> Vec<usize> {
    // For each record, the furthest end of a range that starts there. Ranges may overlap heavily.
    let mut ends = vec![0; records.len()];
    for range in used {
        if let Some(end) = ends.get_mut(range.start) {
            *end = range.end.max(*end);
        }
    }
    let (mut in_use, mut end) = (Vec::new(), 0);
    for (at, record) in records.to_mut().iter_mut().enumerate() {
        end = ends[at].max(end);
        if at < end {
            in_use.push(at);
        } else {
            *record = blank;
        }
    }
    in_use
}
