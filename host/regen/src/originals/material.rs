//! An original material's images, as a look.

use super::Originals;
use super::texture::{Purpose, images};
use crate::stand_ins::StandIns;
use dotbsp_formats::vmt::Material;
use dotbsp_manifest::{FoundBy, Look, ORIGINAL, SurfaceKind, SurfaceMaps};
use glam::{Vec2, Vec3};

/// These draw no base texture, even if they name one.
const SHADERS_WITHOUT_A_PICTURE: [&str; 2] = ["water", "refract"];

pub(crate) struct OriginalLook {
    pub look: Look,
    pub has_holes: bool,
    /// In pixels.
    pub size: [usize; 2],
}

/// `None` if its texture is not there, or may not be used.
pub(crate) fn look(
    originals: &Originals,
    record: &Material,
    kind: SurfaceKind,
    stand_ins: &mut StandIns,
) -> Option<OriginalLook> {
    let purpose = match record.shader.as_deref() {
        Some(shader) if SHADERS_WITHOUT_A_PICTURE.contains(&shader) => return None,
        Some("decalmodulate" | "modulate") => Purpose::Modulation,
        _ if kind == SurfaceKind::Opaque => Purpose::Opaque,
        _ => Purpose::SeeThrough,
    };
    // A map may replace only the picture of a material that the base game has.
    let name = match record.shader {
        Some(_) => record.texture("$basetexture")?,
        None => record.name.clone(),
    };
    let mut found = layer(originals, record, &name, "", purpose, stand_ins)?;
    if record.is_on("$selfillum") && kind == SurfaceKind::Opaque {
        let glow = images(originals, &name, Purpose::Emission, stand_ins);
        found.look.maps.emission = glow.and_then(|mut it| it.frames.pop());
    }
    Some(found)
}

/// What painted terrain blends to.
pub(crate) fn second_look(
    originals: &Originals,
    record: &Material,
    stand_ins: &mut StandIns,
) -> Option<Look> {
    let name = record.texture("$basetexture2")?;
    let found = layer(originals, record, &name, "2", Purpose::Opaque, stand_ins)?;
    Some(found.look)
}

/// `suffix` ends the keys of this layer.
fn layer(
    originals: &Originals,
    record: &Material,
    name: &str,
    suffix: &str,
    purpose: Purpose,
    stand_ins: &mut StandIns,
) -> Option<OriginalLook> {
    let mut colour = images(originals, name, purpose, stand_ins)?;
    // A self-shadowing bump map holds light, and no normals.
    let bumps = record.texture(&format!("$bumpmap{suffix}"));
    let bumps = bumps.filter(|_| !record.is_on("$ssbump"));
    let normal = bumps.and_then(|it| images(originals, &it, Purpose::Normal, stand_ins));
    let scale = record.scale(&format!("$basetexturetransform{suffix}"));
    let tint = record.colour("$color").filter(|tint| tint.is_finite());
    let shown = record.float("$frame").unwrap_or(0.0) as usize % colour.frames.len();
    let image = colour.frames[shown].clone();
    if colour.frames.len() == 1 {
        colour.frames.clear();
    }
    let look = Look {
        stand_in: ORIGINAL.to_owned(),
        found_by: FoundBy::Original,
        image,
        tint: tint.map_or(Vec3::ONE, |tint| (tint * tint).min(Vec3::ONE)),
        repeat: scale.unwrap_or(Vec2::ONE).into(),
        maps: SurfaceMaps {
            normal: normal.and_then(|mut it| it.frames.pop()),
            ..SurfaceMaps::default()
        },
        frame_rate: record.frame_rate.filter(|_| !colour.frames.is_empty()),
        frames: colour.frames,
    };
    Some(OriginalLook {
        look,
        has_holes: colour.has_holes,
        size: colour.size,
    })
}
