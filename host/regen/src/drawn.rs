//! The faces that are drawn, triangulated once for the glb, the decals and the props' light.

use crate::map::Map;
use crate::mesh::Mesh;
use crate::surfaces::Surfaces;
use dotbsp_manifest::space::Bounds;
use foldhash::HashMap;
use glam::{IVec2, Vec3Swizzles};

const CELL: f32 = 256.0;
/// Cells beyond this are merged into the outermost ones.
const LAST_CELL: i32 = 64;

pub(crate) struct Drawn {
    /// In the order of their brush models, and in their model's space.
    pub faces: Vec<DrawnFace>,
    by_model: Vec<std::ops::Range<usize>>,
    /// The world's faces by the columns of the map that they reach into.
    columns: HashMap<IVec2, Vec<(Bounds, u32)>>,
}

pub(crate) struct DrawnFace {
    /// The source face.
    pub index: usize,
    pub material: u32,
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Only the world is split between the map and its skybox.
    pub in_skybox: bool,
    /// Above 0 if it lies on another face; see [`crate::coplanar`].
    pub rank: u8,
}

impl Drawn {
    pub fn new(map: &Map, surfaces: &Surfaces) -> Self {
        let mut drawn = Self {
            faces: Vec::new(),
            by_model: vec![0..0; map.bsp.models().len()],
            columns: HashMap::default(),
        };
        for placement in map
            .placements
            .iter()
            .filter(|placement| placement.is_drawn())
        {
            if !drawn.by_model[placement.model].is_empty() {
                continue;
            }
            let first = drawn.faces.len();
            for face in map.bsp.faces_of(placement.model) {
                let Some(material) = surfaces.drawn_with(&face) else {
                    continue;
                };
                let mut mesh = Mesh::default();
                face.triangulate(&mut mesh.vertices, &mut mesh.triangles);
                let bounds = Bounds::around(mesh.vertices.iter().map(|vertex| vertex.position));
                if let Some(bounds) = bounds
                    && !mesh.triangles.is_empty()
                {
                    let in_skybox = placement.model == 0 && map.face_in_skybox(placement, &face);
                    drawn.faces.push(DrawnFace {
                        index: face.index,
                        material,
                        mesh,
                        bounds,
                        in_skybox,
                        rank: 0,
                    });
                }
            }
            drawn.by_model[placement.model] = first..drawn.faces.len();
        }
        for at in drawn.by_model[0].clone() {
            let bounds = drawn.faces[at].bounds;
            for cell in cells(bounds) {
                drawn
                    .columns
                    .entry(cell)
                    .or_default()
                    .push((bounds, at as u32));
            }
        }
        drawn
    }

    /// In the order of the source's faces.
    pub fn of_model(&self, model: usize) -> &[DrawnFace] {
        &self.faces[self.by_model[model].clone()]
    }

    /// The places of a model's faces among all.
    pub fn numbers_of(&self, model: usize) -> std::ops::Range<usize> {
        self.by_model[model].clone()
    }

    /// The faces of a model whose bounds touch these.
    pub fn near(&self, model: usize, bounds: Bounds) -> impl Iterator<Item = &DrawnFace> {
        let mut found = Vec::new();
        if model == 0 {
            for column in cells(bounds).filter_map(|cell| self.columns.get(&cell)) {
                let touched = column.iter().filter(|(own, _)| own.touches(&bounds));
                found.extend(touched.map(|&(_, at)| at as usize));
            }
            found.sort_unstable();
            found.dedup();
        } else {
            let own = self.numbers_of(model);
            found.extend(own.filter(|&at| self.faces[at].bounds.touches(&bounds)));
        }
        found.into_iter().map(|at| &self.faces[at])
    }
}

fn cells(bounds: Bounds) -> impl Iterator<Item = IVec2> {
    let [low, high] = [bounds.0, bounds.1].map(|corner| {
        let cell = (corner.xy() / CELL).floor().as_ivec2();
        cell.clamp(IVec2::splat(-LAST_CELL), IVec2::splat(LAST_CELL))
    });
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| IVec2::new(x, y)))
}
