//! The picture and the size of each sprite.

use crate::Result;
use crate::glb::Finish;
use crate::map::{Map, MapEntity};
use crate::originals;
use crate::stand_ins::StandIns;
use dotbsp_manifest::space::linear;
use dotbsp_manifest::{RenderMode, Sprite, SurfaceKind};
use dotbsp_rules::library::Library;
use glam::Vec3;
use std::collections::BTreeMap;

/// In pixels, each of which is a unit: the side of a sprite whose texture is not at hand.
const USUAL_SIZE: f32 = 64.0;
const STARTS_ON: i32 = 1;

#[derive(Clone)]
struct Picture {
    image: String,
    size: [f32; 2],
    /// A stand-in always is.
    is_a_glow: bool,
}

pub(crate) fn gather(map: &Map, stand_ins: &mut StandIns) -> Result<Vec<Sprite>> {
    let is_a_sprite = |entity: &&MapEntity| {
        let component = entity.row.and_then(|row| row.component.as_deref());
        component == Some("sprite") && !entity.in_skybox
    };
    let (mut pictures, mut sprites) = (BTreeMap::<&str, Picture>::new(), Vec::new());
    for entity in map.entities.iter().filter(is_a_sprite) {
        let keys = entity.keys;
        let name = keys.get("model").unwrap_or_default();
        if !pictures.contains_key(name) {
            pictures.insert(name, picture(map, name, stand_ins)?);
        }
        let Picture {
            image,
            size,
            is_a_glow,
        } = pictures[name].clone();
        let mode = RenderMode::numbered(keys.int("rendermode").unwrap_or(0));
        let amount = keys.int("renderamt").map_or(255, |amount| amount as u8);
        sprites.push(Sprite {
            entity: entity.index,
            image,
            size,
            additive: is_a_glow || mode == RenderMode::Additive,
            on: entity.name().is_none() || keys.has_flag(STARTS_ON),
            scale: Sprite::scale_for(keys.float("scale")),
            colour: linear(keys.colour("rendercolor").unwrap_or([255; 3])),
            alpha: f32::from(amount) / 255.0,
        });
    }
    Ok(sprites)
}

fn picture(map: &Map, name: &str, stand_ins: &mut StandIns) -> Result<Picture> {
    let (record, kind) = (map.records.material(name), SurfaceKind::Translucent);
    if let Some(found) = originals::material::look(&map.originals, &record, kind, stand_ins) {
        return Ok(Picture {
            image: found.look.image,
            size: found.size.map(|side| side as f32),
            is_a_glow: record.is_on("$additive") || !found.has_holes,
        });
    }
    let halo = Library::get().texture("halo");
    let finish = Finish::of_stand_in(map.packs, halo, Vec3::ONE, stand_ins)?;
    Ok(Picture {
        image: finish.image.unwrap_or_default(),
        size: [USUAL_SIZE; 2],
        is_a_glow: true,
    })
}
