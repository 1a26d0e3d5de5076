//! Brushes: the convex solids that the author built the map from.

use super::records::{self, BrushSide};
use super::{Bsp, span};
use crate::convex::{Convex, HalfSpace};

#[derive(Clone, Copy)]
pub struct Brush<'a> {
    bsp: &'a Bsp<'a>,
    record: &'a records::Brush,
    pub index: usize,
}

impl Bsp<'_> {
    pub fn brushes(&self) -> impl ExactSizeIterator<Item = Brush<'_>> {
        let records = self.brushes.iter().enumerate();
        records.map(|(index, record)| Brush {
            bsp: self,
            record,
            index,
        })
    }
}

impl<'a> Brush<'a> {
    pub fn contents(&self) -> u32 {
        self.record.contents
    }

    /// The model that owns it. A few brushes lie in no leaf, and the engine never meets them.
    pub fn model(&self) -> Option<usize> {
        self.bsp.brush_models[self.index].map(|model| model as usize)
    }

    /// Every side, bevels included.
    pub fn sides(&self) -> &'a [BrushSide] {
        let sides = span(self.record.first_side, self.record.side_count);
        self.bsp.brush_sides.get(sides).unwrap_or_default()
    }

    /// The sides that the author made.
    pub fn real_sides(&self) -> impl Iterator<Item = &'a BrushSide> + use<'a> {
        self.sides().iter().filter(|side| !side.is_bevel())
    }

    pub fn plane(&self, side: &BrushSide) -> &'a records::Plane {
        &self.bsp.planes[usize::from(side.plane)]
    }

    /// The solid, in its model's space.
    ///
    /// Bevels only touch it, except where the compiler has trimmed a needle-sharp
    /// tip. The engine collides with the trimmed shape, so those bevels count.
    pub fn shape(&self) -> Convex {
        const TOUCHING: f64 = 0.1;
        let half_space = |side| self.plane(side).half_space();
        let mut planes: Vec<HalfSpace> = self.real_sides().map(half_space).collect();
        let shape = Convex::new(&planes);
        let real_count = planes.len();
        let corners = || shape.sides.iter().flat_map(|side| &side.corners);
        let bevels = self
            .sides()
            .iter()
            .filter(|side| side.is_bevel())
            .map(half_space);
        planes.extend(
            bevels.filter(|bevel| corners().any(|&corner| bevel.height(corner) > TOUCHING)),
        );
        if planes.len() == real_count {
            shape
        } else {
            Convex::new(&planes)
        }
    }
}
