//! What the compiled map itself says about each material. The compiler had the
//! real files, so its flags are a record even when nothing is packed.

use crate::map::Map;
use crate::mesh::{Mesh, cross};
use dotbsp_formats::bsp::flags::{contents, surface};
use glam::{DVec2, Vec2, Vec3};

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    /// The surface flags of everything that uses it, together.
    pub flags: u32,
    pub colour: Option<Vec3>,
    /// The area of its visible faces, on brush models that are drawn.
    pub area: f64,
    pub is_decal: bool,
    /// Terrain paints its second texture somewhere.
    pub is_blended: bool,
    /// It lies on a plain solid brush, so the compiler took it for opaque.
    pub on_solid: bool,
    /// That brush is part of the world, which may have nothing behind it.
    pub seals_world: bool,
    /// It is the only thing that can have made some brush a window or a grate.
    pub makes_window: bool,
    /// The logarithms of its repeat's size, weighted by area.
    pub log_repeat: DVec2,
}

impl Evidence {
    /// How many units one repeat of the original usually covers.
    pub fn repeat_size(&self) -> Option<Vec2> {
        if self.area > 0.0 {
            Some((self.log_repeat / self.area).map(libm::exp).as_vec2())
        } else {
            None
        }
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// `of_texture` leads from the source's textures to the `count` materials.
pub(super) fn gather(map: &Map, of_texture: &[u32], count: usize) -> Vec<Evidence> {
    let mut all = vec![Evidence::default(); count];
    for (texture, &material) in map.bsp.textures().iter().zip(of_texture) {
        // The compiler leaves zeros, or junk, for a texture that it could not read. Some tools write
        // ones into every texture.
        let colour = texture.reflectivity;
        if colour.is_finite()
            && colour != Vec3::ONE
            && colour.min_element() >= 0.0
            && (f32::MIN_POSITIVE..=1.0).contains(&colour.max_element())
        {
            all[material as usize].colour.get_or_insert(colour);
        }
    }
    for info in map.bsp.texinfo() {
        if let Ok(texture) = usize::try_from(info.texdata) {
            all[of_texture[texture] as usize].flags |= info.flags;
        }
    }
    let overlays = map.bsp.overlays().iter().chain(map.bsp.water_overlays());
    for texture in overlays.filter_map(|overlay| map.bsp.texture_of(overlay.texinfo)) {
        all[of_texture[texture] as usize].is_decal = true;
    }
    weigh_faces(map, of_texture, &mut all);
    weigh_brushes(map, of_texture, &mut all);
    all
}

fn weigh_faces(map: &Map, of_texture: &[u32], all: &mut [Evidence]) {
    let mut mesh = Mesh::default();
    let drawn = map
        .placements
        .iter()
        .filter(|placement| placement.is_drawn());
    for face in drawn.flat_map(|placement| map.bsp.faces_of(placement.model)) {
        if !face.is_visible() {
            continue;
        }
        let Some(texture) = face.texture() else {
            continue;
        };
        face.triangulate(&mut mesh.vertices, &mut mesh.triangles);
        let areas = mesh
            .corners()
            .map(|corners| cross(corners.map(|corner| corner.position)).length() / 2.0);
        let area: f64 = areas.map(f64::from).sum();
        let evidence = &mut all[of_texture[texture] as usize];
        evidence.area += area;
        evidence.log_repeat += face
            .repeat_size()
            .unwrap_or(Vec2::splat(128.0))
            .as_dvec2()
            .map(libm::log)
            * area;
        evidence.is_blended |= mesh.vertices.iter().any(|vertex| vertex.blend > 0.0);
    }
}

/// Finds the materials that made the compiler mark a brush as a window. One see-through side
/// marks the whole brush, frame and all. So a material counts only if it is on no solid brush,
/// and no other side of the window is flagged as translucent or nodraw.
fn weigh_brushes(map: &Map, of_texture: &[u32], all: &mut [Evidence]) {
    let materials = |brush: &dotbsp_formats::bsp::Brush| -> Vec<usize> {
        let textures = brush
            .real_sides()
            .filter_map(|side| map.bsp.texture_of(side.texinfo));
        textures
            .map(|texture| of_texture[texture] as usize)
            .collect()
    };
    for brush in map
        .bsp
        .brushes()
        .filter(|brush| brush.contents() & contents::SOLID != 0)
    {
        for material in materials(&brush) {
            all[material].on_solid = true;
            all[material].seals_world |= brush.model() == Some(0);
        }
    }
    for brush in map
        .bsp
        .brushes()
        .filter(|brush| brush.contents() & (contents::WINDOW | contents::GRATE) != 0)
    {
        let suspects: Vec<usize> = materials(&brush)
            .into_iter()
            .filter(|&material| !all[material].on_solid)
            .collect();
        if suspects
            .iter()
            .all(|&material| !all[material].has(surface::TRANSLUCENT | surface::NODRAW))
        {
            for material in suspects {
                all[material].makes_window = true;
            }
        }
    }
}
