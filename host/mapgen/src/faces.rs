//! Brush sides and terrain as faces, each with its lightmap.

use crate::brush::{Brush, surface_flags};
use crate::compile::{Lumps, UNITS_PER_LUXEL, projection_axes};
use crate::description::Terrain;
use crate::walls::Walls;
use bytemuck::Zeroable;
use dotbsp_formats::bsp::flags::{contents, surface};
use dotbsp_formats::bsp::records::{DispInfo, DispVertex, Face};
use dotbsp_formats::convex::{HalfSpace, area};
use glam::{DVec3, IVec2, Vec2, Vec3};

/// The engine takes no lightmap wider than 32 luxels.
const LARGEST_FACE: f64 = 30.0 * UNITS_PER_LUXEL as f64;
const NO_NEIGHBOUR: u8 = 0xff;

impl Lumps<'_> {
    /// Sides that another opaque brush of the model covers whole are left out.
    pub fn add_brush_faces(&mut self, brush: &Brush, walls: &Walls, origin: DVec3) {
        for side in &brush.shape.sides {
            let texture = brush.sides[side.index].1;
            let flags = surface_flags(self.map.texture(texture).kind);
            let is_water_side = brush.contents & contents::WATER != 0 && side.plane.normal.z < 0.5;
            if flags & surface::NODRAW != 0 || is_water_side {
                continue;
            }
            for piece in chop(side.corners.clone(), side.plane.normal.as_vec3()) {
                let in_front = |corner: &DVec3| corner + side.plane.normal * 0.5;
                let covers =
                    |other: &Brush| piece.iter().all(|it| other.holds(in_front(it), -0.01));
                if !walls.around(in_front(&piece[0])).any(covers) {
                    let face = self.add_face(&piece, side.plane, texture, origin);
                    if flags & surface::NO_LIGHTMAP == 0 {
                        self.light_polygon(face, &piece, side.plane, origin);
                    }
                }
            }
        }
    }

    pub fn add_terrain(&mut self, terrain: &Terrain) -> Result<(), String> {
        let power =
            (2..=4u32).find(|power| ((1 << power) + 1usize).pow(2) == terrain.heights.len());
        let power = power.ok_or("terrain needs 25, 81 or 289 heights")?;
        let [x, y, far_x, far_y] = terrain.area;
        let mut corners = [(x, y), (x, far_y), (far_x, far_y), (far_x, y)]
            .map(|(x, y)| Vec3::new(x, y, terrain.z));
        let counter_clockwise = [3, 2, 1, 0].map(|at| corners[at].as_dvec3());
        let face = self.add_face(
            &counter_clockwise,
            HalfSpace::through(DVec3::Z, counter_clockwise[0]),
            &terrain.texture,
            DVec3::ZERO,
        );
        corners.rotate_left(terrain.start % 4);

        let parts = &mut self.parts;
        parts.faces[face].displacement = parts.terrain.len() as i16;
        parts.terrain.push(DispInfo {
            start: corners[0],
            first_vertex: parts.terrain_vertices.len() as u32,
            first_triangle: parts.terrain_tags.len() as u32,
            power,
            flags: 0x8000_0000,
            contents: contents::SOLID,
            face: face as u16,
            // Eight edge neighbours, then four corners that have none.
            neighbours: std::array::from_fn(|at| {
                if at < 48 && at % 6 < 2 {
                    NO_NEIGHBOUR
                } else {
                    0
                }
            }),
            allowed_vertices: [u32::MAX; 10],
            ..DispInfo::zeroed()
        });
        let alphas = terrain.alphas.iter().chain(std::iter::repeat(&0.0));
        parts
            .terrain_vertices
            .extend(
                terrain
                    .heights
                    .iter()
                    .zip(alphas)
                    .map(|(&distance, &alpha)| DispVertex {
                        direction: Vec3::Z,
                        distance,
                        alpha,
                    }),
            );
        parts
            .terrain_tags
            .extend(std::iter::repeat_n(0x6, 2 << (2 * power)));

        // One luxel for each vertex.
        let cells = 1 << power;
        let points = (0..).zip(&terrain.heights).map(|(at, height): (i32, _)| {
            let step = IVec2::new(at % (cells + 1), at / (cells + 1)).as_vec2() / cells as f32;
            let flat = corners[0]
                .lerp(corners[1], step.y)
                .lerp(corners[3].lerp(corners[2], step.y), step.x);
            flat + Vec3::Z * (height + 1.0)
        });
        self.light_face(
            face,
            IVec2::ZERO,
            IVec2::splat(cells),
            points.collect(),
            Vec3::Z,
        );
        Ok(())
    }

    /// `corners` run counter-clockwise; the file's run the other way.
    fn add_face(
        &mut self,
        corners: &[DVec3],
        plane: HalfSpace,
        texture: &str,
        origin: DVec3,
    ) -> usize {
        let plane_index = self.plane(plane, origin);
        let texinfo = self.texinfo(texture, plane.normal.as_vec3());
        let parts = &mut self.parts;
        let first_vertex = parts.vertices.len();
        let first_edge = parts.surfedges.len() as u32;
        parts.vertices.extend(
            corners
                .iter()
                .rev()
                .map(|corner| ((corner - origin) * 256.0).round().as_vec3() / 256.0),
        );
        for at in 0..corners.len() {
            parts.surfedges.push(parts.edges.len() as i32);
            parts
                .edges
                .push([at, (at + 1) % corners.len()].map(|corner| (first_vertex + corner) as u16));
        }
        parts
            .face_fronts
            .push((corners.iter().sum::<DVec3>() / corners.len() as f64 + plane.normal).as_vec3());
        parts.faces.push(Face {
            plane: plane_index,
            side: (plane_index & 1) as u8,
            first_edge,
            edge_count: corners.len() as u16,
            texinfo,
            displacement: -1,
            fog_volume: -1,
            styles: [255; 4],
            light_offset: -1,
            area: area(corners) as f32,
            original_face: -1,
            ..Face::zeroed()
        });
        parts.faces.len() - 1
    }

    fn light_polygon(&mut self, face: usize, corners: &[DVec3], plane: HalfSpace, origin: DVec3) {
        let normal = plane.normal.as_vec3();
        let [across, down] = projection_axes(normal);
        let luxel_of = |corner: &DVec3| {
            let local = (corner - origin).as_vec3();
            (Vec2::new(across.dot(local), down.dot(local)) / UNITS_PER_LUXEL * 256.0).round()
                / 256.0
        };
        let low = corners.iter().map(luxel_of).fold(Vec2::MAX, Vec2::min);
        let high = corners.iter().map(luxel_of).fold(Vec2::MIN, Vec2::max);
        let mins = low.floor().as_ivec2();
        let size = (high.ceil() - low.floor()).as_ivec2();

        let depth = across.cross(down);
        let points = (0..=size.y)
            .flat_map(|y| (0..=size.x).map(move |x| IVec2::new(x, y)))
            .map(|luxel| {
                // Luxels past the face's edge take the light just inside it.
                let at =
                    (mins + luxel).as_vec2().min(high - 0.05).max(low + 0.05) * UNITS_PER_LUXEL;
                let flat = origin.as_vec3() + across * at.x + down * at.y;
                flat - depth * plane.height(flat.as_dvec3()) as f32 / normal.dot(depth) + normal
            });
        self.light_face(face, mins, size, points.collect(), normal);
    }

    fn light_face(
        &mut self,
        face: usize,
        mins: IVec2,
        size: IVec2,
        points: Vec<Vec3>,
        normal: Vec3,
    ) {
        let pages = self.lamps.pages(&points, size.x as usize + 1, normal);
        let record = &mut self.parts.faces[face];
        let lighting = &mut self.parts.lighting;
        record.luxel_mins = mins.into();
        record.luxel_size = size.into();
        if pages.is_empty() {
            return;
        }
        // Each style's mean colour comes first.
        lighting.extend(
            pages
                .iter()
                .rev()
                .flat_map(|(_, luxels)| luxels[luxels.len() / 2]),
        );
        record.light_offset = lighting.len() as i32;
        for (slot, (style, luxels)) in record.styles.iter_mut().zip(pages) {
            *slot = style;
            lighting.extend(luxels.as_flattened());
            lighting.extend(std::iter::repeat_n(
                0xff,
                luxels.len() * usize::from(self.map.file.sun_shadow_bytes),
            ));
        }
    }
}

/// Cuts a polygon on a grid, into pieces that one lightmap can cover.
fn chop(polygon: Vec<DVec3>, normal: Vec3) -> Vec<Vec<DVec3>> {
    projection_axes(normal)
        .into_iter()
        .fold(vec![polygon], |pieces, axis| {
            let axis = axis.as_dvec3();
            let strips = pieces.into_iter().flat_map(|piece| {
                let (low, high) = piece
                    .iter()
                    .map(|corner| axis.dot(*corner))
                    .fold((f64::MAX, f64::MIN), |(low, high), at| {
                        (low.min(at), high.max(at))
                    });
                let count = ((high - low) / LARGEST_FACE - 1e-6).ceil() as usize;
                (0..count).map(move |strip| {
                    let mut piece = piece.clone();
                    let start = low + strip as f64 * LARGEST_FACE;
                    HalfSpace {
                        normal: axis,
                        distance: start,
                    }
                    .flipped()
                    .clip(&mut piece);
                    HalfSpace {
                        normal: axis,
                        distance: start + LARGEST_FACE,
                    }
                    .clip(&mut piece);
                    piece
                })
            });
            strips.filter(|piece| !piece.is_empty()).collect()
        })
}
