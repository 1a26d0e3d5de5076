//! A described solid as convex brushes.

use crate::description::{Description, Solid, Span, TextureKind};
use dotbsp_formats::bsp::flags::{contents, surface};
use dotbsp_formats::convex::{Convex, HalfSpace};
use glam::{DVec3, Vec3};

const WALL: f64 = 16.0;

type Corners = (DVec3, DVec3);

#[derive(Clone)]
pub(crate) struct Brush<'a> {
    /// Each side's plane and texture. The first six are the sides of its box.
    pub sides: Vec<(HalfSpace, &'a str)>,
    pub shape: Convex,
    pub bounds: Corners,
    pub contents: u32,
    pub is_sky: bool,
}

impl<'a> Brush<'a> {
    pub fn all_of(solids: &'a [Solid], map: &Description) -> Result<Vec<Self>, String> {
        let mut brushes = Vec::new();
        for solid in solids {
            let (outer, hollow) = match (solid.block.map(corners), solid.room.map(corners)) {
                (Some(block), None) => (block, None),
                (None, Some(room)) => ((room.0 - WALL, room.1 + WALL), Some(room)),
                _ => {
                    return Err(format!(
                        "a {} solid needs either a box or a room",
                        solid.texture
                    ));
                }
            };
            if !outer.0.cmplt(outer.1).all() {
                return Err(format!("the box from {} to {} is empty", outer.0, outer.1));
            }
            let holes = hollow
                .into_iter()
                .chain(solid.less.iter().copied().map(corners));
            let pieces = holes.fold(vec![outer], |pieces, hole| {
                pieces
                    .into_iter()
                    .flat_map(|piece| subtract(piece, hole))
                    .collect()
            });
            // A room's outer sides face the void.
            let unseen = if hollow.is_some() {
                HalfSpace::of_box(outer.0, outer.1)
            } else {
                Vec::new()
            };
            brushes.extend(
                pieces
                    .into_iter()
                    .map(|piece| Self::new(piece, solid, &unseen, map)),
            );
        }
        Ok(brushes)
    }

    fn new(
        bounds @ (mins, maxs): Corners,
        solid: &'a Solid,
        unseen: &[HalfSpace],
        map: &Description,
    ) -> Self {
        let mut planes = HalfSpace::of_box(mins, maxs);
        if let Some(way) = solid.ramp.map(|[x, y]| DVec3::new(x.into(), y.into(), 0.0)) {
            let size = maxs - mins;
            planes.push(HalfSpace::through(
                DVec3::Z / size.z - way / size,
                mins.midpoint(maxs),
            ));
        }
        // A room's `down` is for its ceiling, and not for the top of an opening in its wall.
        let is_lintel = solid.room.is_some_and(|room| mins.z < corners(room).1.z);
        let texture = |plane: &HalfSpace| match plane.normal.z {
            _ if unseen.contains(plane) => "tools/toolsnodraw",
            0.5.. => solid.up.as_ref().unwrap_or(&solid.texture),
            ..-0.5 if !is_lintel => solid.down.as_ref().unwrap_or(&solid.texture),
            _ => &solid.texture,
        };
        let sides: Vec<_> = planes
            .iter()
            .map(|plane| (*plane, texture(plane)))
            .collect();
        let kinds = || sides.iter().map(|(_, texture)| map.texture(texture).kind);
        // One see-through side makes the whole brush so.
        let contents = kinds()
            .map(brush_contents)
            .find(|&bits| bits != contents::SOLID)
            .unwrap_or(contents::SOLID);
        Self {
            shape: Convex::new(&planes),
            bounds,
            contents,
            is_sky: kinds().any(|kind| kind == TextureKind::Sky),
            sides,
        }
    }

    /// Whether the point lies more than `depth` inside.
    pub fn holds(&self, point: DVec3, depth: f64) -> bool {
        self.sides
            .iter()
            .all(|(plane, _)| plane.height(point) < -depth)
    }

    pub fn is_opaque(&self) -> bool {
        self.contents == contents::SOLID
    }
}

pub(crate) fn corners([x, y, z, far_x, far_y, far_z]: Span) -> Corners {
    (
        Vec3::new(x, y, z).as_dvec3(),
        Vec3::new(far_x, far_y, far_z).as_dvec3(),
    )
}

pub(crate) fn surface_flags(kind: TextureKind) -> u32 {
    match kind {
        TextureKind::Opaque | TextureKind::AlphaTest => 0,
        TextureKind::Translucent => surface::TRANSLUCENT,
        TextureKind::Water => surface::WARP | surface::NO_LIGHTMAP,
        TextureKind::Sky => surface::SKY | surface::NO_LIGHTMAP,
        TextureKind::Trigger => surface::TRIGGER | surface::NO_LIGHTMAP,
        TextureKind::Nodraw | TextureKind::Clip | TextureKind::Ladder => {
            surface::NODRAW | surface::NO_LIGHTMAP
        }
    }
}

fn brush_contents(kind: TextureKind) -> u32 {
    match kind {
        TextureKind::Translucent | TextureKind::AlphaTest => {
            contents::WINDOW | contents::TRANSLUCENT
        }
        TextureKind::Water => contents::WATER | contents::TRANSLUCENT,
        TextureKind::Clip => contents::PLAYER_CLIP,
        TextureKind::Ladder => contents::LADDER | contents::GRATE | contents::TRANSLUCENT,
        _ => contents::SOLID,
    }
}

/// What is left of a box around a hole: the slabs below and above it, then those beside it.
fn subtract((mut mins, mut maxs): Corners, hole: Corners) -> Vec<Corners> {
    if !(mins.cmplt(hole.1).all() && hole.0.cmplt(maxs).all()) {
        return vec![(mins, maxs)];
    }
    let mut pieces = Vec::new();
    for axis in [2, 0, 1] {
        let with = |mut corner: DVec3, value: f64| {
            corner[axis] = value;
            corner
        };
        if mins[axis] < hole.0[axis] {
            pieces.push((mins, with(maxs, hole.0[axis])));
            mins[axis] = hole.0[axis];
        }
        if maxs[axis] > hole.1[axis] {
            pieces.push((with(mins, hole.1[axis]), maxs));
            maxs[axis] = hole.1[axis];
        }
    }
    pieces
}
