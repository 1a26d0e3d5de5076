//! The animated character that a pack gives a game's players.

use crate::stand_ins::StandIns;
use crate::{Error, Result};
use dotbsp_formats::text::suggestion;
use dotbsp_manifest::CharacterModel;
use dotbsp_manifest::glb::Glb;
use dotbsp_rules::pack::Packs;

/// The glb is copied whole, as clients play its animations themselves.
pub(crate) fn of(packs: &Packs, stand_ins: &mut StandIns) -> Result<Option<CharacterModel>> {
    let Some(rule) = packs.character() else {
        return Ok(None);
    };
    let art = &rule.row;
    let fault = |cause: String| Error::OwnFile(format!("{}: {cause}", art.glb.path.display()));
    let glb = Glb::parse(&art.glb.bytes).map_err(fault)?;
    let document = glb.document();
    if document.images().any(|image| glb.image(&image).is_none()) {
        return Err(fault("its textures must be inside the file".into()));
    }
    let check = |what: &str, name: Option<&String>, known: Vec<&str>| match name {
        Some(name) if !known.contains(&name.as_str()) => Err(Error::OwnFile(format!(
            "{}:{}: {} has no {what} \"{name}\"; {}",
            rule.origin.file,
            rule.origin.line,
            art.glb.name,
            suggestion(name, &known)
        ))),
        _ => Ok(()),
    };
    for name in art.animations.values() {
        let known = document.animations().filter_map(|it| it.name());
        check("animation", Some(name), known.collect())?;
    }
    let nodes = document.nodes().filter_map(|it| it.name());
    check("node", art.hand.as_ref(), nodes.collect())?;
    let materials = document.materials().filter_map(|it| it.name());
    check("material", art.side_material.as_ref(), materials.collect())?;
    Ok(Some(CharacterModel {
        file: stand_ins.own(&art.glb),
        turn: art.facing.turn(),
        animations: art.animations.clone(),
        hand: art.hand.clone(),
        side_material: art.side_material.clone(),
    }))
}
