//! Which see-through materials are pictures with holes, whose stand-ins must not be whole slabs.

use super::evidence::Evidence;
use crate::records::TextureFacts;
use crate::stand_ins::Cut;
use dotbsp_manifest::SurfaceKind;
use dotbsp_rules::library::Texture;

/// A texture is a cut-out if at least this share of it is clear.
const LEAST_CLEAR: f32 = 0.2;
/// In units: a larger repeat of leaves is a whole plant, and a smaller one a tile of a hedge.
const PLANT_SIZE: f32 = 96.0;

pub(super) fn is_cut_out(facts: Option<TextureFacts>) -> bool {
    facts.is_some_and(|facts| facts.clear >= LEAST_CLEAR)
}

/// `facts` are those of the packed texture, if there is one.
pub(super) fn cut_of(
    kind: SurfaceKind,
    stand_in: &Texture,
    evidence: &Evidence,
    facts: Option<TextureFacts>,
) -> Cut {
    let is_large = evidence.repeat_size().is_none_or(|it| it.y >= PLANT_SIZE);
    let is_a_picture = match stand_in.id.as_str() {
        "leaves" | "grass" | "bark" => is_large,
        // A sign that is laid on a wall is most often whole.
        "sign" => is_cut_out(facts) || (facts.is_none() && !evidence.is_decal),
        _ => false,
    };
    match kind {
        SurfaceKind::Opaque => Cut::None,
        _ if is_a_picture => Cut::Outline,
        SurfaceKind::AlphaTest => Cut::Holes,
        _ if stand_in.kind == SurfaceKind::Opaque && is_cut_out(facts) => Cut::Holes,
        _ => Cut::None,
    }
}
