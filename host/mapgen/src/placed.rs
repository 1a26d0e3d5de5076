//! What the compiler turns from entities into records: overlays, static props and cubemaps.

use crate::compile::{Lumps, index_of, projection_axes};
use crate::description::Description;
use crate::{GameLump, MapFile};
use bytemuck::Zeroable;
use dotbsp_formats::bsp::Lump;
use dotbsp_formats::bsp::records::{Cubemap, OverlayHead, OverlayTail, StaticPropHead};
use glam::Vec3;

const OVERLAY_FACES: usize = 64;
const PHYSICS_SOLID: u8 = 6;

pub(crate) fn overlays(lumps: &mut Lumps, file: &mut MapFile) {
    let mut bytes = Vec::new();
    for (id, overlay) in (0..).zip(&lumps.map.overlays) {
        let parts = &lumps.parts;
        let world_faces = (0u32..).zip(&parts.faces[..parts.models[0].face_count as usize]);
        let on_plane = world_faces.filter(|(_, face)| {
            let plane = parts.planes[usize::from(face.plane)];
            plane.normal.dot(overlay.normal) > 0.99
                && (plane.normal.dot(overlay.at) - plane.distance).abs() < 0.1
        });
        let mut faces: Vec<u32> = on_plane
            .map(|(index, _)| index)
            .take(OVERLAY_FACES)
            .collect();
        let head = OverlayHead {
            id,
            texinfo: lumps.texinfo(&overlay.texture, overlay.normal),
            count_and_order: faces.len() as u16,
        };
        faces.resize(OVERLAY_FACES, 0);

        let [x, y] = overlay.size.map(|side| side / 2.0);
        let [across, _] = projection_axes(overlay.normal);
        let points = [
            (-x, -y, across.x),
            (-x, y, across.y),
            (x, y, across.z),
            (x, -y, 0.0),
        ]
        .map(Vec3::from);
        let tail = OverlayTail {
            u: [0.0, 1.0],
            v: [1.0, 0.0],
            points,
            origin: overlay.at,
            normal: overlay.normal,
        };
        bytes.extend(
            [
                file.encode(&[head]),
                file.encode(&faces),
                file.encode(&[tail]),
            ]
            .concat(),
        );
    }
    file.set(Lump::Overlays, bytes);
}

/// Static props are written in version 6.
pub(crate) fn props_and_cubemaps(map: &Description, file: &mut MapFile) {
    let mut models = Vec::new();
    let mut records = Vec::new();
    for prop in &map.props {
        let head = StaticPropHead {
            origin: prop.at,
            angles: Vec3::Y * prop.yaw,
            model: index_of(&mut models, prop.model.as_str()) as u16,
            solid: if prop.solid == Some(false) {
                0
            } else {
                PHYSICS_SOLID
            },
            ..StaticPropHead::zeroed()
        };
        let fade_scale_and_levels = [1.0f32, 0.0];
        records.push([file.encode(&[head]), file.encode(&fade_scale_and_levels)].concat());
    }
    file.game_lumps.push(GameLump {
        id: *b"sprp",
        version: 6,
        bytes: file.static_prop_list(&models, &[], &records),
    });

    let cubemaps: Vec<_> = map
        .cubemaps
        .iter()
        .map(|&position| Cubemap {
            position,
            ..Cubemap::zeroed()
        })
        .collect();
    file.set_records(Lump::Cubemaps, &cubemaps);
}
