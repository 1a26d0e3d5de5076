//! A pack's model, turned and scaled into the bounds of the model that it stands in for.

use super::bounds::origin_in;
use super::model::ModelGeometry;
use super::own_glb;
use crate::Result;
use crate::stand_ins::StandIns;
use dotbsp_manifest::space::{Bounds, rotation};
use dotbsp_rules::pack::{Fit, ModelArt};
use glam::{Affine3A, Vec3};

/// `is_turned` is for bounds that are long where the stand-in is usually short.
pub(crate) fn fitted(
    art: &ModelArt,
    bounds: Bounds,
    is_turned: bool,
    stand_ins: &mut StandIns,
) -> Result<ModelGeometry> {
    /// Scaled to this many units a metre, even a small model is larger than the least size of a solid.
    const UNITS: f32 = 1000.0;
    let mut geometry = own_glb::read(&art.glb, UNITS, stand_ins)?;
    let turn = |degrees: f32| Affine3A::from_quat(rotation(Vec3::Y * degrees));
    let facing = art.facing.unwrap_or_default().turn();
    // With no facing given, its long side goes along that of the bounds.
    let slenderness = |size: Vec3| libm::logf(size.x / size.y);
    let own = slenderness(geometry.bounds.moved(turn(facing)).size());
    let is_crosswise = match art.facing {
        Some(_) => is_turned,
        None => own * slenderness(bounds.size()) < -0.1,
    };
    geometry.transform(turn(facing + if is_crosswise { 90.0 } else { 0.0 }));

    if art.fit == Fit::Repeat {
        repeat(&mut geometry, bounds.size());
    }
    let mut scale = bounds.size() / geometry.bounds.size();
    if art.fit == Fit::Contain {
        scale = Vec3::splat(scale.min_element());
    }
    let anchor_in = |bounds: Bounds| bounds.0 + bounds.size() * origin_in(art.anchor);
    let shift = anchor_in(bounds) + art.offset - anchor_in(geometry.bounds) * scale;
    geometry.transform(Affine3A::from_translation(shift) * Affine3A::from_scale(scale));
    Ok(geometry)
}

/// Along the longer side of `room`.
fn repeat(geometry: &mut ModelGeometry, room: Vec3) {
    const MOST: f32 = 32.0;
    let (own, axis) = (geometry.bounds.size(), room.truncate().max_position());
    let copies = (room[axis] / room.z * own.z / own[axis])
        .round()
        .clamp(1.0, MOST);
    let step = Vec3::AXES[axis] * own[axis];
    for (_, mesh) in &mut geometry.parts {
        let mut copy = mesh.clone();
        for _ in 1..copies as usize {
            copy.vertices.iter_mut().for_each(|it| it.position += step);
            mesh.append(&copy);
        }
    }
    geometry.bounds.1 += step * (copies - 1.0);
}
