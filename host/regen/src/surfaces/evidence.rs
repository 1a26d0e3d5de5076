//! What the compiled map itself says about each material. The compiler had the
//! real files, so its flags are a record even when nothing is packed.

use crate::map::Map;
use crate::mesh::{Mesh, cross};
use dotbsp_formats::bsp::Brush;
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
    gather_flags(map, of_texture, &mut all);
    let overlays = map.bsp.overlays().iter().chain(map.bsp.water_overlays());
    for texture in overlays.filter_map(|overlay| map.bsp.texture_of(overlay.texinfo)) {
        all[of_texture[texture] as usize].is_decal = true;
    }
    weigh_faces(map, of_texture, &mut all);
    weigh_brushes(map, of_texture, &mut all);
    all
}

/// A texinfo that no face uses is the compiler's note on a brush side, which protected maps have
/// scrambled. It counts only for a material that no face has.
fn gather_flags(map: &Map, of_texture: &[u32], all: &mut [Evidence]) {
    let mut is_on_a_face = vec![false; all.len()];
    for face in map.bsp.faces() {
        if let Some(material) = face.texture().map(|it| of_texture[it] as usize) {
            is_on_a_face[material] = true;
            all[material].flags |= face.flags();
        }
    }
    for info in map.bsp.texinfo() {
        if let Some(&material) = of_texture.get(info.texdata as usize)
            && !is_on_a_face[material as usize]
        {
            all[material as usize].flags |= info.flags;
        }
    }
}

fn weigh_faces(map: &Map, of_texture: &[u32], all: &mut [Evidence]) {
    let mut mesh = Mesh::default();
    // Most faces have the repeat of the one before.
    let (mut repeat, mut log_repeat) = (Vec2::ONE, DVec2::ZERO);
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
        face.triangulate_bare(&mut mesh.vertices, &mut mesh.triangles);
        let areas = mesh.positions().map(|it| cross(it).length() / 2.0);
        let area: f64 = areas.map(f64::from).sum();
        let evidence = &mut all[of_texture[texture] as usize];
        evidence.area += area;
        let own = face.repeat_size().unwrap_or(Vec2::splat(128.0));
        if own != repeat {
            (repeat, log_repeat) = (own, own.as_dvec2().map(libm::log));
        }
        evidence.log_repeat += log_repeat * area;
        evidence.is_blended |= mesh.vertices.iter().any(|vertex| vertex.blend > 0.0);
    }
}

/// Finds the materials that made the compiler mark a brush as a window. One see-through side
/// marks the whole brush, frame and all. So a material counts only if it is on no solid brush,
/// and no other side of the window is flagged as translucent or nodraw.
fn weigh_brushes(map: &Map, of_texture: &[u32], all: &mut [Evidence]) {
    let shown = materials_of_brushes(map, of_texture);
    let materials = |brush: &Brush| shown[brush.index].iter().copied();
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
            .filter(|&material| !all[material].on_solid)
            .collect();
        if suspects
            .iter()
            .all(|&material| !all[material].has(surface::TRANSLUCENT | surface::NODRAW))
        {
            // A grille shows from two sides. A lone face may be the frame of a side that is hidden.
            for &material in &suspects {
                let faces = suspects.iter().filter(|&&it| it == material);
                all[material].makes_window |=
                    faces.take(2).count() == 2 && !all[material].has(surface::WARP);
            }
        }
    }
}

/// For each brush, the materials of the faces that lie on it. Its sides name theirs too, but the
/// engine does not draw by them, and so they cannot be trusted.
fn materials_of_brushes(map: &Map, of_texture: &[u32]) -> Vec<Vec<usize>> {
    /// In units: how far behind a face its brush is looked for.
    const BEHIND: f32 = 0.25;
    let bsp = map.bsp;
    let brushes = Vec::from_iter(bsp.brushes());
    let mut materials = vec![Vec::new(); brushes.len()];
    for model in 0..bsp.models().len() {
        for face in bsp.faces_of(model) {
            let centre = face.corners().sum::<Vec3>() / face.corners().len() as f32;
            let point = centre - face.plane().normal * BEHIND;
            let (Some(texture), Some(leaf)) = (face.texture(), bsp.leaf_of(model, point)) else {
                continue;
            };
            for brush in bsp.brushes_in(leaf).map(|index| &brushes[index]) {
                let planes = || brush.sides().iter().map(|side| brush.plane(side));
                let is_on_it = planes().all(|plane| plane.normal.dot(point) <= plane.distance)
                    && planes().any(|plane| plane == face.plane());
                if is_on_it {
                    materials[brush.index].push(of_texture[texture] as usize);
                }
            }
        }
    }
    materials
}
