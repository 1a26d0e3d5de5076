//! The 3D skybox: a sealed room of ordinary geometry, which the engine shows
//! enlarged behind the sky.

use crate::map::MapEntity;
use dotbsp_formats::bsp::records::Leaf;
use dotbsp_formats::bsp::{Bsp, Face};
use dotbsp_manifest::Treatment;
use dotbsp_manifest::space::Bounds;
use glam::{Affine3A, Vec3};

const USUAL_SCALE: f32 = 16.0;

pub(crate) struct Skybox {
    pub camera: u32,
    pub origin: Vec3,
    pub scale: f32,
    area: u16,
    room: Bounds,
    /// The open leaves of the other areas.
    neighbours: Vec<Bounds>,
    /// For each face that some open leaf lists: whether only the room's leaves do.
    listed_faces: Vec<Option<bool>>,
}

impl Skybox {
    /// The engine uses the last camera. One that shares its area with players
    /// was left in the map itself, or the map leaks; then nothing is separated.
    pub fn find(bsp: &Bsp, entities: &[MapEntity]) -> Option<Self> {
        let area_at = |entity: &MapEntity| {
            bsp.leaf_at(entity.origin + Vec3::Z)
                .map(Leaf::area)
                .filter(|&area| area != 0)
        };
        let is_for_players = |entity: &&MapEntity| {
            matches!(entity.treatment, Treatment::Spawn | Treatment::Destination)
        };
        let played: Vec<u16> = entities
            .iter()
            .filter(is_for_players)
            .filter_map(area_at)
            .collect();
        let mut cameras = entities
            .iter()
            .rev()
            .filter(|entity| entity.treatment == Treatment::SkyCamera);
        let (camera, area) = cameras.find_map(|camera| {
            Some((
                camera,
                area_at(camera).filter(|area| !played.contains(area))?,
            ))
        })?;

        let open = bsp.leaves().iter().filter(|leaf| leaf.area() != 0);
        let (inside, outside): (Vec<&Leaf>, Vec<&Leaf>) =
            open.partition(|leaf| leaf.area() == area);
        if outside.is_empty() {
            return None;
        }
        let room = Bounds::around(inside.iter().flat_map(|leaf| leaf_bounds(leaf).corners()))?;
        let mut listed_faces = vec![None; bsp.faces().len()];
        for (leaves, is_inside) in [(&inside, true), (&outside, false)] {
            for face in leaves.iter().flat_map(|leaf| bsp.faces_in(leaf)) {
                listed_faces[face] = Some(is_inside);
            }
        }
        Some(Self {
            camera: camera.index,
            origin: camera.origin,
            scale: camera
                .keys
                .float("scale")
                .filter(|scale| (1.0..=1024.0).contains(scale))
                .unwrap_or(USUAL_SCALE),
            area,
            room,
            neighbours: outside.into_iter().map(leaf_bounds).collect(),
            listed_faces,
        })
    }

    /// The transform from where something stands in the room to where it appears in the sky.
    pub fn enlargement(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.scale)) * Affine3A::from_translation(-self.origin)
    }

    /// Whether a box is in the skybox. A wall that the room shares with the played map is not.
    pub fn holds(&self, bounds: Bounds) -> bool {
        let near = bounds.grown(0.5);
        near.touches(&self.room) && !self.neighbours.iter().any(|leaf| leaf.touches(&near))
    }

    /// Whether a point is in the skybox. Props are often sunk into solid ground, which belongs to
    /// no area, so there its surroundings decide.
    pub fn holds_point(&self, bsp: &Bsp, point: Vec3) -> bool {
        match bsp.leaf_at(point).map_or(0, Leaf::area) {
            0 => self.holds(Bounds(point, point).grown(16.0)),
            area => area == self.area,
        }
    }

    /// Whether a face is in the skybox. No leaf lists a displacement, so there its bounds decide.
    pub fn holds_face(&self, face: &Face) -> bool {
        self.listed_faces[face.index].unwrap_or_else(|| {
            Bounds::around(face.corners()).is_some_and(|bounds| self.holds(bounds))
        })
    }
}

fn leaf_bounds(leaf: &Leaf) -> Bounds {
    let [mins, maxs] = leaf.bounds.map(|corner| Vec3::from(corner.map(f32::from)));
    Bounds(mins, maxs)
}
