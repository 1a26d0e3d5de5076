//! The glb of a row or a pack as a model: its triangles and materials are copied into the map's.

use super::model::{ModelGeometry, solid_box};
use crate::glb::Finish;
use crate::mesh::{Mesh, cross};
use crate::stand_ins::StandIns;
use crate::{Error, Result};
use dotbsp_formats::bsp::Vertex;
use dotbsp_formats::convex::Convex;
use dotbsp_manifest::glb::{Glb, MaterialImages, PlacedNode};
use dotbsp_manifest::space::{Bounds, from_gltf};
use dotbsp_manifest::{SurfaceKind, SurfaceMaps};
use dotbsp_rules::OwnFile;
use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::material::AlphaMode;

/// The file is in metres, like the map's glb, and each becomes so many units.
pub(crate) fn read(file: &OwnFile, units: f32, stand_ins: &mut StandIns) -> Result<ModelGeometry> {
    let fault = |cause: String| Error::OwnFile(format!("{}: {cause}", file.path.display()));
    let glb = Glb::parse(&file.bytes).map_err(fault)?;
    let mut geometry = ModelGeometry {
        parts: Vec::new(),
        solids: Vec::new(),
        bounds: Bounds::default(),
    };
    for PlacedNode {
        node, transform, ..
    } in glb.nodes()
    {
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let mesh = mesh(
                &glb,
                &primitive,
                Mat4::from_scale(Vec3::splat(units)) * transform,
            )
            .map_err(fault)?;
            if let Some(Bounds(mins, maxs)) =
                Bounds::around(mesh.vertices.iter().map(|vertex| vertex.position))
            {
                geometry
                    .solids
                    .push(solid_box(Bounds(mins, maxs.max(mins + 0.25))));
                geometry.parts.push((
                    finish(&glb, &primitive.material(), file, stand_ins).map_err(fault)?,
                    mesh,
                ));
            }
        }
    }
    let corners = geometry
        .solids
        .iter()
        .flat_map(Convex::corners)
        .map(crate::hulls::tidy);
    geometry.bounds = Bounds::around(corners).ok_or_else(|| fault("it has no triangles".into()))?;
    stand_ins.credit(file);
    Ok(geometry)
}

fn mesh(
    glb: &Glb,
    primitive: &gltf::Primitive,
    transform: Mat4,
) -> std::result::Result<Mesh, String> {
    let source = glb.geometry(primitive)?;
    let normal_transform = transform.inverse().transpose();
    let mut mesh = Mesh::default();
    for mut triangle in source.triangles {
        if transform.determinant() < 0.0 {
            triangle.reverse();
        }
        let place = |at: usize| from_gltf(transform.transform_point3(source.positions[at]));
        let Some(flat) = cross(triangle.map(place)).try_normalize() else {
            continue;
        };
        mesh.add_polygon(triangle.map(|at| {
            Vertex {
                position: place(at),
                normal: source.normals.get(at).map_or(flat, |normal| {
                    from_gltf(normal_transform.transform_vector3(*normal)).normalize_or(flat)
                }),
                uv: source
                    .uvs
                    .get(at)
                    .copied()
                    .filter(|uv| uv.is_finite())
                    .unwrap_or(Vec2::ZERO),
                ..Vertex::default()
            }
        }));
    }
    Ok(mesh)
}

fn finish(
    glb: &Glb,
    material: &gltf::Material,
    file: &OwnFile,
    stand_ins: &mut StandIns,
) -> std::result::Result<Finish, String> {
    let surface = material.pbr_metallic_roughness();
    let mut copy = |number: Option<usize>| {
        let image = number.and_then(|number| glb.document().images().nth(number));
        let copied = image.map(|image| {
            let bytes = glb
                .image(&image)
                .ok_or("its textures must be inside the file")?;
            stand_ins.embedded_image(bytes)
        });
        copied.transpose()
    };
    let images = MaterialImages::of(material);
    let glows = material.emissive_factor().iter().any(|&part| part > 0.5);
    let transform = surface
        .base_color_texture()
        .and_then(|it| Some(it.texture_transform()?.scale()));
    let colour = Vec4::from(surface.base_color_factor()).clamp(Vec4::ZERO, Vec4::ONE);
    Ok(Finish {
        name: file.name.clone(),
        image: copy(images.colour)?,
        maps: SurfaceMaps {
            normal: copy(images.normal)?,
            roughness: copy(images.roughness)?,
            metal: surface.metallic_factor().clamp(0.0, 1.0),
            emission: copy(images.emission.filter(|_| glows))?,
        },
        roughness: Some(surface.roughness_factor().clamp(0.0, 1.0)),
        emissive: glows && images.emission.is_none(),
        repeat: transform.unwrap_or([1.0; 2]),
        tint: colour.truncate(),
        alpha: colour.w,
        kind: match material.alpha_mode() {
            AlphaMode::Opaque => SurfaceKind::Opaque,
            AlphaMode::Mask => SurfaceKind::AlphaTest,
            AlphaMode::Blend => SurfaceKind::Translucent,
        },
        two_sided: material.double_sided(),
        ..Finish::default()
    })
}
