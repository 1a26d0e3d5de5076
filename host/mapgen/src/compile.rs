//! Fills the lumps: the world's model, one for each brush entity, then the rest.

use crate::brush::{Brush, corners, surface_flags};
use crate::description::Description;
use crate::light::Lamps;
use crate::walls::Walls;
use crate::{MapFile, entities, placed};
use bytemuck::Zeroable;
use dotbsp_formats::bsp::Lump;
use dotbsp_formats::bsp::records::*;
use dotbsp_formats::convex::HalfSpace;
use glam::{DVec3, Vec3};
use std::collections::BTreeMap;

const TEXTURE_SIDE: i32 = 512;
const TEXELS_PER_UNIT: f32 = 4.0;
pub(crate) const UNITS_PER_LUXEL: f32 = 16.0;

/// The lumps as they grow.
pub(crate) struct Lumps<'a> {
    pub map: &'a Description,
    pub lamps: &'a Lamps<'a>,
    pub parts: Parts,
}

#[derive(Default)]
pub(crate) struct Parts {
    pub planes: Vec<Plane>,
    /// The place of each plane, by the bits of its normal and distance.
    pub plane_places: BTreeMap<[u32; 4], usize>,
    pub vertices: Vec<Vec3>,
    pub edges: Vec<[u16; 2]>,
    pub surfedges: Vec<i32>,
    pub faces: Vec<Face>,
    /// A point just in front of each face.
    pub face_fronts: Vec<Vec3>,
    pub texinfo: Vec<TexInfo>,
    pub texture_names: Vec<String>,
    pub models: Vec<Model>,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub leaf_faces: Vec<u16>,
    pub leaf_brushes: Vec<u16>,
    pub brushes: Vec<dotbsp_formats::bsp::records::Brush>,
    pub brush_sides: Vec<BrushSide>,
    pub terrain: Vec<DispInfo>,
    pub terrain_vertices: Vec<DispVertex>,
    pub terrain_tags: Vec<u16>,
    pub lighting: Vec<u8>,
    pub clippings: usize,
}

pub(crate) fn compile(map: &Description) -> Result<MapFile, String> {
    let world = Brush::all_of(&map.world, map)?;
    let lamps = Lamps::new(map, &world);
    let mut lumps = Lumps {
        map,
        lamps: &lamps,
        parts: Parts::default(),
    };
    // Edge 0 has no negative, so it is never used. Leaf 0 is the solid outside.
    lumps.parts.edges.push([0, 0]);
    lumps.parts.leaves.push(Leaf {
        contents: 1,
        cluster: -1,
        water: -1,
        ..Leaf::zeroed()
    });

    lumps.add_model(&world, DVec3::ZERO, true)?;
    let mut origins = Vec::new();
    for entity in &map.entities {
        let brushes = Brush::all_of(&entity.brushes, map)?;
        let origin = entity
            .at
            .or(bounds(&brushes).map(|(mins, maxs)| mins.midpoint(maxs).as_vec3()));
        let mut model = None;
        if !brushes.is_empty() {
            model = Some(lumps.parts.models.len());
            lumps.add_model(&brushes, origin.unwrap_or_default().as_dvec3(), false)?;
        }
        origins.push((origin, model));
    }

    let mut file = MapFile::new(map.file);
    placed::overlays(&mut lumps, &mut file);
    placed::props_and_cubemaps(map, &mut file);
    file.set(Lump::Entities, entities::text(map, &origins, &lamps)?);
    file.pak = map
        .pak
        .iter()
        .map(|(name, text)| (name.clone(), text.clone().into_bytes()))
        .collect();
    file.clippings = lumps.parts.clippings;
    lumps.store(&mut file)?;
    Ok(file)
}

impl Lumps<'_> {
    /// The brushes are given in the world, and stored relative to `origin`.
    fn add_model(
        &mut self,
        brushes: &[Brush],
        origin: DVec3,
        is_world: bool,
    ) -> Result<(), String> {
        let first_face = self.parts.faces.len();
        let first_brush = self.parts.brushes.len();
        let walls = Walls::among(brushes);
        for brush in brushes {
            self.add_brush(brush, origin);
            self.add_brush_faces(brush, &walls, origin);
        }
        if is_world {
            for terrain in &self.map.terrain {
                self.add_terrain(terrain)?;
            }
        }
        let (mins, maxs) = bounds(brushes).unwrap_or_default();
        let sky_room = if is_world {
            self.map.sky_room.map(corners)
        } else {
            None
        };
        let head_node = self.add_tree(brushes, first_brush, first_face, origin, sky_room);
        self.parts.models.push(Model {
            mins: (mins - origin).as_vec3(),
            maxs: (maxs - origin).as_vec3(),
            origin: Vec3::ZERO,
            head_node,
            first_face: first_face as u32,
            face_count: (self.parts.faces.len() - first_face) as u32,
        });
        Ok(())
    }

    /// A side of the box that a wedge has no face on stays as a bevel.
    fn add_brush(&mut self, brush: &Brush, origin: DVec3) {
        let first_side = self.parts.brush_sides.len() as u32;
        for (index, &(plane, texture)) in brush.sides.iter().enumerate() {
            let side = BrushSide {
                plane: self.plane(plane, origin),
                texinfo: self.texinfo(texture, plane.normal.as_vec3()),
                displacement: 0,
                bevel_and_thin: brush
                    .shape
                    .sides
                    .iter()
                    .all(|side| side.index != index)
                    .into(),
            };
            self.parts.brush_sides.push(side);
        }
        let side_count = brush.sides.len() as u32;
        self.parts
            .brushes
            .push(dotbsp_formats::bsp::records::Brush {
                first_side,
                side_count,
                contents: brush.contents,
            });
    }

    /// Planes come in pairs that face opposite ways.
    pub fn plane(&mut self, plane: HalfSpace, origin: DVec3) -> u16 {
        let record = |plane: HalfSpace| {
            let normal = plane.normal.as_vec3();
            let axis = normal.abs().max_position() as i32
                + if normal.abs().max_element() < 1.0 {
                    3
                } else {
                    0
                };
            Plane {
                normal,
                distance: -plane.height(origin) as f32 + 0.0,
                axis,
            }
        };
        // Adding 0 makes -0 the same as 0.
        let key = |it: Plane| {
            (it.normal.extend(it.distance) + 0.0)
                .to_array()
                .map(f32::to_bits)
        };
        let parts = &mut self.parts;
        if !parts.plane_places.contains_key(&key(record(plane))) {
            for side in [record(plane), record(plane.flipped())] {
                parts
                    .plane_places
                    .entry(key(side))
                    .or_insert(parts.planes.len());
                parts.planes.push(side);
            }
        }
        parts.plane_places[&key(record(plane))] as u16
    }

    /// Textures are projected along the nearest axis, as the editor does.
    pub fn texinfo(&mut self, texture: &str, normal: Vec3) -> i16 {
        let axes = projection_axes(normal);
        let info = TexInfo {
            texture_axes: axes.map(|axis| (axis * TEXELS_PER_UNIT).extend(0.0).into()),
            lightmap_axes: axes.map(|axis| (axis / UNITS_PER_LUXEL).extend(0.0).into()),
            flags: surface_flags(self.map.texture(texture).kind),
            texdata: index_of(&mut self.parts.texture_names, texture.to_owned()) as i32,
        };
        index_of(&mut self.parts.texinfo, info) as i16
    }

    fn store(self, file: &mut MapFile) -> Result<(), String> {
        let parts = self.parts;
        let counts = [
            parts.planes.len(),
            parts.vertices.len(),
            parts.faces.len(),
            parts.leaf_faces.len(),
            parts.leaf_brushes.len(),
        ];
        if counts.iter().any(|&count| count > usize::from(u16::MAX)) {
            return Err("the map has more parts than the format's 16-bit indices can count".into());
        }
        let mut names = Vec::new();
        let mut offsets = Vec::new();
        let mut texdata = Vec::new();
        for (index, name) in (0..).zip(&parts.texture_names) {
            offsets.push(names.len() as u32);
            names.extend(name.bytes().chain([0]));
            let colour = self.map.texture(name).colour.unwrap_or([128; 3]);
            let reflectivity = crate::light::linear(colour.map(f32::from).into());
            texdata.push(TexData {
                reflectivity,
                name: index,
                size: [TEXTURE_SIDE; 2],
                view_size: [TEXTURE_SIDE; 2],
            });
        }
        file.set(Lump::NameData, names);
        file.set_records(Lump::NameTable, &offsets);
        file.set_records(Lump::TexData, &texdata);
        file.set_records(Lump::TexInfo, &parts.texinfo);
        file.set_records(Lump::Planes, &parts.planes);
        file.set_records(Lump::Vertices, &parts.vertices);
        file.set_records(Lump::Edges, &parts.edges);
        file.set_records(Lump::SurfEdges, &parts.surfedges);
        file.set_records(Lump::Models, &parts.models);
        file.set_records(Lump::Nodes, &parts.nodes);
        file.set_records(Lump::LeafFaces, &parts.leaf_faces);
        file.set_records(Lump::LeafBrushes, &parts.leaf_brushes);
        file.set_records(Lump::Brushes, &parts.brushes);
        file.set_records(Lump::BrushSides, &parts.brush_sides);
        file.set_records(Lump::DispInfo, &parts.terrain);
        file.set_records(Lump::DispVertices, &parts.terrain_vertices);
        file.set_records(Lump::DispTriangles, &parts.terrain_tags);
        if file.layout.version == 19 {
            let old: Vec<_> = parts
                .leaves
                .iter()
                .map(|&leaf| OldLeaf {
                    leaf,
                    ambient: [0; 24],
                })
                .collect();
            file.set_records(Lump::Leaves, &old);
        } else {
            file.set_records(Lump::Leaves, &parts.leaves);
            file.set_version(Lump::Leaves, 1);
        }
        let [faces, lighting, lights] = if file.layout.hdr_only {
            [Lump::FacesHdr, Lump::LightingHdr, Lump::WorldLightsHdr]
        } else {
            [Lump::Faces, Lump::Lighting, Lump::WorldLights]
        };
        file.set_records(faces, &parts.faces);
        file.set_version(faces, 1);
        file.set(lighting, parts.lighting);
        file.set_records(lights, &self.lamps.records());
        file.set_records(Lump::MapFlags, &[file.layout.map_flags()]);
        Ok(())
    }
}

/// Across and down, for a face that looks this way.
pub(crate) fn projection_axes(normal: Vec3) -> [Vec3; 2] {
    match normal.abs().max_position() {
        0 => [Vec3::Y, Vec3::NEG_Z],
        1 => [Vec3::X, Vec3::NEG_Z],
        _ => [Vec3::X, Vec3::NEG_Y],
    }
}

/// The item's place in the list, to which it is added if it is new.
pub(crate) fn index_of<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

pub(crate) fn bounds(brushes: &[Brush]) -> Option<(DVec3, DVec3)> {
    brushes
        .iter()
        .map(|brush| brush.bounds)
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
