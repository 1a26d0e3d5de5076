//! Detail props, as one mesh of crossed pictures.

use crate::Result;
use crate::glb::Finish;
use crate::map::{FAR, Map};
use crate::mesh::Mesh;
use crate::originals;
use crate::stand_ins::StandIns;
use dotbsp_formats::assets::material_name;
use dotbsp_formats::bsp::{DetailProp, DetailSprite, Vertex};
use dotbsp_manifest::SurfaceKind;
use dotbsp_manifest::space::rotation;
use dotbsp_rules::library::Library;
use glam::{Vec2, Vec3};

/// Of more, an even share is left out.
const MOST: usize = 8000;
/// In units: no tuft reaches farther from its origin.
const LONGEST: f32 = 256.0;
const USUAL_MATERIAL: &str = "detail/detailsprites";
/// It also stands in for one that is a model.
const TUFT: DetailSprite = DetailSprite {
    corners: [Vec2::new(-10.0, 14.0), Vec2::new(10.0, 0.0)],
    uvs: [Vec2::new(0.0, 0.01), Vec2::new(1.0, 0.99)],
};

pub(crate) struct Details {
    pub finish: Finish,
    pub mesh: Mesh,
    /// At each vertex.
    pub light: Vec<Vec3>,
}

/// `None` if the map has none.
pub(crate) fn gather(map: &Map, is_lit: bool, stand_ins: &mut StandIns) -> Result<Option<Details>> {
    let props = map.bsp.detail_props();
    let mut props = map
        .originals
        .check("the detail props", props)
        .unwrap_or_default();
    props.retain(|prop| prop.origin.length() < FAR && prop.angles.is_finite());
    if props.is_empty() {
        return Ok(None);
    }
    let named = map
        .entities
        .first()
        .and_then(|it| it.keys.filled("detailmaterial"));
    let name = material_name(named.unwrap_or(USUAL_MATERIAL));
    let (record, kind) = (map.records.material(&name), SurfaceKind::AlphaTest);
    let original = originals::material::look(&map.originals, &record, kind, stand_ins);
    let finish = match &original {
        Some(found) => Finish::of_look(&name, &found.look),
        None => {
            let tuft = Library::get().texture("tuft");
            Finish::of_stand_in(map.packs, tuft, tuft.colour, stand_ins)?
        }
    };
    let (mut mesh, mut light) = (Mesh::default(), Vec::new());
    for prop in props.iter().step_by(props.len().div_ceil(MOST)) {
        let sprite = match (prop.sprite, &original) {
            _ if map.point_in_skybox(prop.origin + Vec3::Z * 4.0) => continue,
            (Some(own), Some(_)) => own,
            (Some(DetailSprite { corners, .. }), None) => DetailSprite { corners, ..TUFT },
            (None, Some(_)) => continue,
            (None, None) => TUFT,
        };
        add_cross(&mut mesh, prop, sprite);
        let own = if is_lit { prop.light } else { Vec3::ONE };
        light.resize(mesh.vertices.len(), own);
    }
    let finish = Finish {
        kind,
        two_sided: true,
        vertex_light: true,
        ..finish
    };
    let details = Details {
        finish,
        mesh,
        light,
    };
    Ok(Some(details).filter(|it| !it.light.is_empty()))
}

/// The engine turns one picture to face the viewer. Two that cross look much the same from every side.
fn add_cross(mesh: &mut Mesh, prop: &DetailProp, sprite: DetailSprite) {
    let DetailSprite { corners, uvs } = sprite;
    if !corners.iter().chain(&uvs).all(|it| it.length() < LONGEST) {
        return;
    }
    let turn = rotation(prop.angles);
    for across in [Vec3::X, Vec3::Y] {
        mesh.add_polygon([(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| Vertex {
            position: prop.origin + turn * (across * corners[x].x + Vec3::Z * corners[y].y),
            normal: Vec3::Z,
            uv: Vec2::new(uvs[x].x, uvs[y].y),
            ..Vertex::default()
        }));
    }
}
