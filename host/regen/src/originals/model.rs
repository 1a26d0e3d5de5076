//! An original model: its mesh, the finishes of its skins, its collision and its baked light.

use super::material;
use crate::glb::Finish;
use crate::hulls::tidy;
use crate::map::Map;
use crate::mesh::{Mesh, cross};
use crate::props::Part;
use crate::stand_ins::StandIns;
use crate::surfaces::recorded_kind;
use dotbsp_formats::mdl::{Studio, phy, vhv};
use dotbsp_manifest::{Shape, SurfaceKind};
use dotbsp_rules::library::{Library, Texture};
use glam::{Vec3, Vec4};
use std::collections::BTreeMap;

pub(crate) struct OriginalModel {
    pub parts: Vec<Part>,
    /// `None` if it has no collision file that can be read.
    pub hulls: Option<Vec<Shape>>,
}

/// `texture` stands in for a material that is not at hand, if its name gives no clue.
pub(crate) fn read(
    map: &Map,
    path: &str,
    texture: &'static Texture,
    stand_ins: &mut StandIns,
) -> crate::Result<Option<OriginalModel>> {
    let Some(studio) = studio(map, path) else {
        return Ok(None);
    };
    let mut finishes = BTreeMap::new();
    for &number in studio.pieces.iter().flat_map(|piece| &piece.materials) {
        if let std::collections::btree_map::Entry::Vacant(slot) = finishes.entry(number) {
            slot.insert(finish(map, &studio.materials[number], texture, stand_ins)?);
        }
    }
    let hulls = collision(map, path, &studio);
    let parts = studio.pieces.into_iter().map(|piece| Part {
        skins: Vec::from_iter(piece.materials.iter().map(|it| finishes[it].clone())),
        body: Some(piece.body),
        weights: piece.weights,
        mesh: Mesh {
            vertices: piece.vertices,
            triangles: piece.triangles,
        },
    });
    let parts = parts.collect();
    Ok(Some(OriginalModel { parts, hulls }))
}

/// For each part of a static prop, the light at each vertex.
pub(crate) fn vertex_light(map: &Map, prop: usize, parts: &[Part]) -> Option<Vec<Vec<Vec3>>> {
    let originals = &map.originals;
    let names = [format!("sp_hdr_{prop}.vhv"), format!("sp_{prop}.vhv")];
    let file = names.iter().find_map(|name| originals.file(name))?;
    let counts = Vec::from_iter(parts.iter().map(|part| part.mesh.vertices.len()));
    originals.check(&file.path, vhv::read(&file.bytes, &counts))
}

fn studio(map: &Map, path: &str) -> Option<Studio> {
    let (originals, stem) = (&map.originals, path.strip_suffix(".mdl")?);
    let mdl = originals.file(path)?;
    let companion = |endings: &[&str]| {
        let mut files = endings.iter();
        let file = files.find_map(|ending| originals.file(&format!("{stem}{ending}")));
        let cause = format!("its {} file is missing", endings[0]);
        originals.check(path, file.ok_or(cause))
    };
    let vvd = companion(&[".vvd"])?;
    let vtx = companion(&[".dx90.vtx", ".vtx", ".dx80.vtx", ".sw.vtx"])?;
    let studio = originals.check(path, Studio::read(&mdl.bytes, &vvd.bytes, &vtx.bytes))?;
    originals.note_used(&mdl);
    Some(studio)
}

fn finish(
    map: &Map,
    names: &[String],
    fallback: &'static Texture,
    stand_ins: &mut StandIns,
) -> crate::Result<Finish> {
    let mut records = names.iter().map(|name| map.records.material(name));
    let record = records.find(|record| record.shader.is_some());
    let record = record.unwrap_or_else(|| map.records.material(&names[0]));
    let kind = recorded_kind(&record).unwrap_or_default();
    let mut finish = match material::look(&map.originals, &record, kind, stand_ins) {
        Some(found) => Finish {
            kind,
            alpha: record.float("$alpha").map_or(1.0, |it| it.clamp(0.0, 1.0)),
            emissive: record.shader.as_deref() == Some("unlitgeneric"),
            ..Finish::of_look(&record.name, &found.look)
        },
        None => {
            let library = Library::get();
            let named = library.by_name(&record.name).first().copied();
            let texture = match named {
                None if kind >= SurfaceKind::Translucent => library.texture("glass"),
                _ => named.unwrap_or(fallback),
            };
            Finish::of_stand_in(map.packs, texture, texture.colour, stand_ins)?
        }
    };
    finish.two_sided = record.is_on("$nocull");
    Ok(finish)
}

fn collision(map: &Map, path: &str, studio: &Studio) -> Option<Vec<Shape>> {
    let originals = &map.originals;
    let file = originals.file(&format!("{}.phy", path.strip_suffix(".mdl")?))?;
    let pieces = originals.check(&file.path, phy::read(&file.bytes, studio))?;
    originals.note_used(&file);
    let hulls = Vec::from_iter(pieces.iter().filter_map(|piece| hull(piece)));
    Some(hulls).filter(|hulls| !hulls.is_empty())
}

/// `None` for a piece that encloses nothing.
fn hull(triangles: &[[Vec3; 3]]) -> Option<Shape> {
    /// No real piece has a tenth as many, and finding its planes takes the square of this.
    const MOST_TRIANGLES: usize = 4096;
    let corners = triangles
        .get(..triangles.len().min(MOST_TRIANGLES))?
        .as_flattened();
    let mut points = Vec::from_iter(corners.iter().map(|it| tidy(it.as_dvec3())));
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let mut planes = Vec::<Vec4>::new();
    for &triangle in corners.as_chunks::<3>().0 {
        let Some(normal) = cross(triangle).try_normalize() else {
            continue;
        };
        let outward = normal * normal.dot(triangle[0] - middle).signum();
        if planes.iter().all(|it| it.truncate().dot(outward) < 0.9999) {
            let reaches = points.iter().map(|point| point.dot(outward));
            planes.push(outward.extend(reaches.fold(f32::MIN, f32::max)));
        }
    }
    (planes.len() >= 4).then(|| Shape {
        planes: planes.into_iter().map(Into::into).collect(),
        points,
    })
}
