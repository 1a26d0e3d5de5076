//! Static props. One version number can mean several layouts, so the layout is
//! chosen by version and record size together.

use super::GameLump;
use super::directory::Directory;
use super::records::StaticPropHead;
use crate::cursor::{Cursor, until_nul};
use crate::{Error, Result};
use glam::Vec3;
use schemars::JsonSchema;

const PATH_SIZE: usize = 128;

/// Every field of a record; those that its layout lacks are `None`.
#[derive(Debug, Clone, Default, serde::Serialize, JsonSchema)]
pub struct StaticProp {
    pub model: String,
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub angles: Vec3,
    pub first_leaf: u16,
    pub leaf_count: u16,
    /// 0 not solid, 2 its box, 6 its physics mesh.
    pub solid: u8,
    pub flags: u32,
    pub skin: i32,
    pub fade: [f32; 2],
    #[schemars(with = "[f32; 3]")]
    pub lighting_origin: Vec3,
    pub forced_fade_scale: Option<f32>,
    pub dx_levels: Option<[u16; 2]>,
    pub cpu_levels: Option<[u8; 2]>,
    pub gpu_levels: Option<[u8; 2]>,
    pub tint: Option<[u8; 4]>,
    pub off_on_xbox: Option<bool>,
    pub extra_flags: Option<u32>,
    pub lightmap_size: Option<[u16; 2]>,
    #[schemars(with = "Option<[f32; 3]>")]
    pub scale: Option<Vec3>,
    /// The end of a record whose layout is unknown.
    pub unread: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Field {
    FadeScale,
    DxLevels,
    CpuGpuLevels,
    Tint,
    Xbox,
    WideFlags,
    LightmapSize,
    ExtraFlags,
    Scale,
    ScalePerAxis,
}

/// The fields after the common head.
fn layout(version: u16, size: usize, scaled: bool) -> Option<&'static [Field]> {
    use Field::*;
    Some(match (version, size) {
        (4, 56) => &[],
        (5, 60) => &[FadeScale],
        (6, 64) => &[FadeScale, DxLevels],
        (7, 68) => &[FadeScale, DxLevels, Tint],
        (7 | 10, 72) => &[FadeScale, DxLevels, WideFlags, LightmapSize],
        (8, 68) => &[FadeScale, CpuGpuLevels, Tint],
        (9, 72) => &[FadeScale, CpuGpuLevels, Tint, Xbox],
        (10, 76) => &[FadeScale, CpuGpuLevels, Tint, Xbox, ExtraFlags],
        (11, 76) => &[FadeScale, DxLevels, WideFlags, LightmapSize, Tint],
        (11 | 12, 80) if scaled => &[FadeScale, CpuGpuLevels, Tint, Xbox, ExtraFlags, Scale],
        (11 | 12, 80) => &[
            FadeScale,
            DxLevels,
            WideFlags,
            LightmapSize,
            Tint,
            ExtraFlags,
        ],
        (13, 88) => &[
            FadeScale,
            CpuGpuLevels,
            Tint,
            Xbox,
            ExtraFlags,
            ScalePerAxis,
        ],
        _ => return None,
    })
}

pub(super) fn read(
    lumps: &[GameLump],
    directory: &Directory,
    warnings: &mut Vec<String>,
) -> Result<Vec<StaticProp>> {
    let Some(lump) = lumps.iter().find(|lump| lump.id == "sprp") else {
        return Ok(Vec::new());
    };
    let bytes = lump.bytes()?;
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let cursor = |bytes| Cursor::new(bytes, directory.order, "the static prop list");
    let mut list = cursor(&bytes);
    let paths: Vec<_> = list
        .counted(PATH_SIZE)?
        .chunks_exact(PATH_SIZE)
        .map(until_nul)
        .collect();

    // From version 12 the leaf list may be 32-bit: take the width after which the records fit.
    let widths: &[usize] = if lump.version >= 12 { &[4, 2] } else { &[2] };
    let fitting = widths
        .iter()
        .find_map(|&width| records_after_leaves(cursor(list.rest()), width));
    let version = lump.version;
    let (records, size) = fitting.ok_or_else(|| {
        Error::damaged(format!(
            "static props of version {version} have an unknown layout"
        ))
    })?;
    let Some(first) = records.chunks_exact(size).next() else {
        return Ok(Vec::new());
    };

    // Where CS:GO has a scale, Black Mesa has flags, which never read as a believable float.
    let last_word = cursor(&first[size - 4..]).read::<f32>()?;
    let fields = layout(version, size, (1e-4..1e4).contains(&last_word));
    if fields.is_none() {
        warnings.push(format!("static props of version {version} and {size} bytes have an unknown layout; only the common fields were read"));
    }
    let prop = |record| read_prop(cursor(record), &paths, fields.unwrap_or_default());
    records.chunks_exact(size).map(prop).collect()
}

/// The records and the size of each, if they divide what follows the leaf list.
fn records_after_leaves(mut cursor: Cursor<'_>, leaf_width: usize) -> Option<(&[u8], usize)> {
    const MIN_RECORD_SIZE: usize = size_of::<StaticPropHead>();
    cursor.counted(leaf_width).ok()?;
    let count = cursor.read::<u32>().ok()? as usize;
    let records = cursor.rest();
    match records.len().checked_div(count) {
        None if records.len() < MIN_RECORD_SIZE => Some((&[], MIN_RECORD_SIZE)),
        Some(size) if size >= MIN_RECORD_SIZE && size * count == records.len() => {
            Some((records, size))
        }
        _ => None,
    }
}

fn read_prop(
    mut cursor: Cursor,
    paths: &[std::borrow::Cow<str>],
    fields: &[Field],
) -> Result<StaticProp> {
    let head: StaticPropHead = cursor.read()?;
    let model = paths.get(usize::from(head.model)).ok_or_else(|| {
        Error::damaged(format!(
            "a static prop names model {}, and the map has {}",
            head.model,
            paths.len()
        ))
    })?;
    let mut prop = StaticProp {
        model: model.to_string(),
        origin: head.origin,
        angles: head.angles,
        first_leaf: head.first_leaf,
        leaf_count: head.leaf_count,
        solid: head.solid,
        flags: head.flags.into(),
        skin: head.skin,
        fade: head.fade,
        lighting_origin: head.lighting_origin,
        ..StaticProp::default()
    };
    for field in fields {
        match field {
            Field::FadeScale => prop.forced_fade_scale = Some(cursor.read()?),
            Field::DxLevels => prop.dx_levels = Some(cursor.read()?),
            Field::CpuGpuLevels => {
                prop.cpu_levels = Some(cursor.read()?);
                prop.gpu_levels = Some(cursor.read()?);
            }
            Field::Tint => prop.tint = Some(cursor.read()?),
            // The three bytes after the switch may hold junk.
            Field::Xbox => prop.off_on_xbox = Some(cursor.read::<[u8; 4]>()?[0] != 0),
            Field::WideFlags => prop.flags = cursor.read()?,
            Field::LightmapSize => prop.lightmap_size = Some(cursor.read()?),
            Field::ExtraFlags => prop.extra_flags = Some(cursor.read()?),
            Field::Scale => prop.scale = Some(Vec3::splat(cursor.read()?)),
            Field::ScalePerAxis => prop.scale = Some(cursor.read()?),
        }
    }
    prop.unread = cursor.rest().to_vec();
    Ok(prop)
}
