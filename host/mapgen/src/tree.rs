//! A model's space-partition tree, split on its brushes' own planes.

use crate::brush::Brush;
use crate::compile::{Lumps, bounds};
use bytemuck::Zeroable;
use dotbsp_formats::bsp::flags::contents;
use dotbsp_formats::bsp::records::{Leaf, Node};
use dotbsp_formats::convex::{Convex, HalfSpace};
use glam::DVec3;

/// How far the tree's outermost cell reaches past the brushes.
const MARGIN: f64 = 8.0;

struct TreeInput<'a> {
    brushes: &'a [Brush<'a>],
    first_brush: usize,
    origin: DVec3,
    extent: (DVec3, DVec3),
    sky_room: Option<(DVec3, DVec3)>,
}

impl Lumps<'_> {
    /// Returns the head node.
    pub fn add_tree(
        &mut self,
        brushes: &[Brush],
        first_brush: usize,
        first_face: usize,
        origin: DVec3,
        sky_room: Option<(DVec3, DVec3)>,
    ) -> i32 {
        let extent = bounds(brushes).unwrap_or_default();
        let input = TreeInput {
            brushes,
            first_brush,
            origin,
            extent,
            sky_room,
        };
        let cell = HalfSpace::of_box(extent.0 - MARGIN, extent.1 + MARGIN);
        let mut faces = Vec::from_iter(first_face..self.parts.faces.len());
        faces.retain(|&face| self.parts.faces[face].displacement < 0);
        let mut inside = Vec::from_iter(0..brushes.len());
        inside.retain(|&brush| self.reaches_into(&brushes[brush], &cell));
        self.add_subtree(&input, cell, inside, faces)
    }

    /// `brushes` are those that reach into the cell.
    fn add_subtree(
        &mut self,
        input: &TreeInput,
        cell: Vec<HalfSpace>,
        brushes: Vec<usize>,
        faces: Vec<usize>,
    ) -> i32 {
        let shape = Convex::new(&cell);
        let corners = shape.corners();
        let planes = |brush: usize| input.brushes[brush].sides.iter().map(|(plane, _)| *plane);
        let cuts = |plane: &HalfSpace| corners.iter().any(|&corner| plane.height(corner) > 0.01);
        let (mins, maxs) = corners
            .iter()
            .fold((DVec3::MAX, DVec3::MIN), |(mins, maxs), &corner| {
                (mins.min(corner), maxs.max(corner))
            });
        let bounds = [
            (mins - input.origin + 0.01).floor(),
            (maxs - input.origin - 0.01).ceil(),
        ]
        .map(|corner| corner.to_array().map(|part| part as i16));

        let is_filled = brushes.iter().any(|&brush| {
            input.brushes[brush].is_opaque() && !planes(brush).any(|plane| cuts(&plane))
        });
        let splitter = brushes.iter().find_map(|&brush| planes(brush).find(cuts));
        let plane = match splitter {
            Some(plane) if !is_filled => plane,
            _ => return self.add_leaf(input, (mins, maxs), bounds, &brushes, &faces, is_filled),
        };

        let index = self.parts.nodes.len();
        let node = Node {
            plane: self.plane(plane, input.origin).into(),
            bounds,
            ..Node::zeroed()
        };
        self.parts.nodes.push(node);
        let (front, back): (Vec<_>, Vec<_>) = faces
            .into_iter()
            .partition(|&face| plane.height(self.parts.face_fronts[face].as_dvec3()) >= 0.0);
        for (child, (side, faces)) in [(plane.flipped(), front), (plane, back)]
            .into_iter()
            .enumerate()
        {
            // The planes of earlier cuts that no longer bound the cell are left behind.
            let cell = Vec::from_iter(shape.sides.iter().map(|it| it.plane).chain([side]));
            let mut inside = brushes.clone();
            inside.retain(|&brush| self.stays_after_cut(&input.brushes[brush], &cell, side));
            self.parts.nodes[index].children[child] = self.add_subtree(input, cell, inside, faces);
        }
        index as i32
    }

    /// For a brush that reached into the cell before `cut` was added to it. Most lie wholly on one side.
    fn stays_after_cut(&mut self, brush: &Brush, cell: &[HalfSpace], cut: HalfSpace) -> bool {
        let (mins, maxs) = brush.bounds;
        let middle = cut.height(mins.midpoint(maxs));
        let reach = cut.normal.abs().dot(maxs - mins) / 2.0;
        middle + reach <= 0.0 || (middle - reach < 0.0 && self.reaches_into(brush, cell))
    }

    fn reaches_into(&mut self, brush: &Brush, cell: &[HalfSpace]) -> bool {
        let own = brush.sides.iter().map(|(plane, _)| plane);
        let planes = Vec::from_iter(cell.iter().chain(own).copied());
        self.parts.clippings += planes.len().pow(2);
        Convex::new(&planes).volume() > 0.01
    }

    fn add_leaf(
        &mut self,
        input: &TreeInput,
        (mins, maxs): (DVec3, DVec3),
        bounds: [[i16; 3]; 2],
        brushes: &[usize],
        faces: &[usize],
        is_filled: bool,
    ) -> i32 {
        let lies_in = |(low, high): (DVec3, DVec3)| {
            mins.cmpge(low - 0.1).all() && maxs.cmple(high + 0.1).all()
        };
        // With no flood fill, a cell that reaches past every brush is taken for the void.
        let area = match input.sky_room {
            _ if is_filled => 0,
            Some(room) if lies_in(room) => 2,
            Some(_) if !lies_in(input.extent) => 0,
            _ => 1,
        };
        let parts = &mut self.parts;
        let own_contents = brushes
            .iter()
            .fold(0, |bits, &brush| bits | input.brushes[brush].contents);
        parts.leaves.push(Leaf {
            contents: if area == 0 {
                contents::SOLID
            } else {
                own_contents
            },
            cluster: if area == 0 { -1 } else { 0 },
            area_and_flags: area,
            bounds,
            first_face: parts.leaf_faces.len() as u16,
            face_count: faces.len() as u16,
            first_brush: parts.leaf_brushes.len() as u16,
            brush_count: brushes.len() as u16,
            water: -1,
            padding: 0,
        });
        parts
            .leaf_faces
            .extend(faces.iter().map(|&face| face as u16));
        parts.leaf_brushes.extend(
            brushes
                .iter()
                .map(|brush| (input.first_brush + brush) as u16),
        );
        -(parts.leaves.len() as i32)
    }
}
