//! Detail props: the tufts and pebbles that the compiler scatters over a material.

use super::{Bsp, Lightmap};
use crate::Result;
use crate::cursor::Cursor;
use glam::{Vec2, Vec3};

const SUBJECT: &str = "the detail prop list";
const RECORD_SIZE: usize = 52;

pub struct DetailProp {
    pub origin: Vec3,
    pub angles: Vec3,
    /// Linear, as in a lightmap.
    pub light: Vec3,
    /// `None` for a model.
    pub sprite: Option<DetailSprite>,
}

/// Each pair is the upper left corner and the lower right one.
#[derive(Clone, Copy)]
pub struct DetailSprite {
    /// Across and up from the origin, in units.
    pub corners: [Vec2; 2],
    /// In the map's one picture of all details.
    pub uvs: [Vec2; 2],
}

impl Bsp<'_> {
    /// Those of version 4, which all games of these map versions have.
    pub fn detail_props(&self) -> Result<Vec<DetailProp>> {
        let mut lumps = self.game_lumps().iter();
        let Some(lump) = lumps.find(|lump| lump.id == "dprp" && lump.version == 4) else {
            return Ok(Vec::new());
        };
        let bytes = lump.bytes()?;
        if bytes.is_empty() {
            return Ok(Vec::new());
        }
        let cursor = |bytes| Cursor::new(bytes, self.byte_order(), SUBJECT);
        let mut list = cursor(&bytes);
        let _models = list.counted(128)?;
        let sprites = list.counted(32)?.chunks_exact(32);
        let sprites = sprites.map(|record| cursor(record).read::<[[f32; 2]; 4]>());
        let sprites: Vec<_> = sprites.collect::<Result<_>>()?;
        let records = list.counted(RECORD_SIZE)?.chunks_exact(RECORD_SIZE);
        let prop = |record| {
            let field = |offset: usize| cursor(<[u8]>::split_at(record, offset).1);
            let [origin, angles] = field(0).read()?;
            let is_a_model = field(44).read::<u8>()? == 0;
            let scale = field(48).read::<f32>()?;
            let sprite = sprites.get(usize::from(field(24).read::<u16>()?));
            Ok(DetailProp {
                origin,
                angles,
                light: Lightmap::decode(field(28).read()?),
                sprite: match sprite.map(|sprite| sprite.map(Vec2::from)) {
                    Some([high, low, first, last]) if !is_a_model => Some(DetailSprite {
                        corners: [high * scale, low * scale],
                        uvs: [first, last],
                    }),
                    _ => None,
                },
            })
        };
        records.map(prop).collect()
    }
}
