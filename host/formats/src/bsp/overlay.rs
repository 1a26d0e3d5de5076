//! Overlays: pictures projected onto a list of faces.

use super::directory::{Directory, Lump};
use super::records::{OverlayHead, OverlayTail};
use crate::Result;
use crate::cursor::Cursor;
use glam::{Vec2, Vec3};
use schemars::JsonSchema;

#[derive(Debug, Clone, serde::Serialize, JsonSchema)]
pub struct Overlay {
    pub id: i32,
    /// Only names the material; its axes mean nothing.
    pub texinfo: i16,
    pub draw_order: u16,
    pub faces: Vec<u32>,
    pub u: [f32; 2],
    pub v: [f32; 2],
    /// `x` and `y` place the corners; the `z` values hide the basis.
    #[schemars(with = "[[f32; 3]; 4]")]
    pub points: [Vec3; 4],
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub normal: Vec3,
    /// The squares of the distances between which it fades.
    pub fade_squared: Option<[f32; 2]>,
}

impl Overlay {
    /// The quad's corners in the world, each with its texture coordinates.
    pub fn quad(&self) -> [(Vec3, Vec2); 4] {
        let [p0, p1, p2, p3] = self.points;
        let across = Vec3::new(p0.z, p1.z, p2.z);
        let flip = if p3.z == 1.0 { -1.0 } else { 1.0 };
        let along = self.normal.cross(across) * flip;
        [(p0, 0, 0), (p1, 0, 1), (p2, 1, 1), (p3, 1, 0)].map(|(point, u, v)| {
            let position = self.origin + across * point.x + along * point.y;
            (position, Vec2::new(self.u[u], self.v[v]))
        })
    }
}

pub(super) fn read(directory: &Directory, lump: Lump) -> Result<Vec<Overlay>> {
    let (slots, fades) = match lump {
        Lump::Overlays => (64, directory.records::<[f32; 2]>(Lump::OverlayFades)?),
        _ => (256, Default::default()),
    };
    let size = size_of::<OverlayHead>() + slots * 4 + size_of::<OverlayTail>();
    let overlay = |(index, bytes): (usize, &[u8])| {
        let mut cursor = Cursor::new(bytes, directory.order, "an overlay");
        let head: OverlayHead = cursor.read()?;
        let mut faces = (0..slots)
            .map(|_| cursor.read::<u32>())
            .collect::<Result<Vec<_>>>()?;
        faces.truncate((head.count_and_order & 0x3fff).into());
        let OverlayTail {
            u,
            v,
            points,
            origin,
            normal,
        } = cursor.read()?;
        Ok(Overlay {
            id: head.id,
            texinfo: head.texinfo,
            draw_order: head.count_and_order >> 14,
            faces,
            u,
            v,
            points,
            origin,
            normal,
            fade_squared: fades.get(index).copied(),
        })
    };
    directory
        .sized(lump, size)?
        .chunks_exact(size)
        .enumerate()
        .map(overlay)
        .collect()
}
