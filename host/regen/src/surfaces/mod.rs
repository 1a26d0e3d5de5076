//! The map's materials: what is known of each, its stand-in and its properties.

mod cut_outs;
mod evidence;
mod look;
mod properties;

pub(crate) use properties::recorded_kind;

use crate::Result;
use crate::map::Map;
use crate::stand_ins::StandIns;
use dotbsp_formats::bsp::Face;
use dotbsp_formats::vmt;
use dotbsp_manifest::{FoundBy, Material, SurfaceKind};
use evidence::Evidence;
use std::collections::BTreeMap;

pub(crate) struct Surfaces<'a> {
    map: &'a Map<'a>,
    list: Vec<Surface>,
    by_name: BTreeMap<String, u32>,
    /// For each of the source's textures. Many are the compiler's copies of one material.
    of_texture: Vec<u32>,
}

pub(crate) struct Surface {
    pub material: Material,
    /// The compiled map or the record calls it see-through, and no row says otherwise.
    pub should_be_see_through: bool,
    /// It is named as glass, and is opaque only because no record or row says otherwise.
    pub is_unrecorded_glass: bool,
    /// Its image has transparent parts of its own.
    pub has_holes: bool,
    /// If it has no baked light, that is no sign that it is a source of light.
    pub may_be_dimmed: bool,
    /// Drawn area, in square units.
    pub area: f64,
    /// The width and height of a decal made from it.
    pub decal_size: glam::Vec2,
}

impl<'a> Surfaces<'a> {
    pub fn new(map: &'a Map<'a>, stand_ins: &mut StandIns) -> Result<Self> {
        let mut records: Vec<vmt::Material> = Vec::new();
        let mut by_name = BTreeMap::new();
        let mut of_texture = Vec::new();
        for texture in map.bsp.textures() {
            let record = map.records.material(&texture.name);
            let index = *by_name
                .entry(record.name.clone())
                .or_insert(records.len() as u32);
            match records.get_mut(index as usize) {
                None => records.push(record),
                // The copy for plain faces has lost its second texture: prefer the fuller record.
                Some(known) if fullness(&record) > fullness(known) => *known = record,
                Some(_) => {}
            }
            of_texture.push(index);
        }
        let evidence = evidence::gather(map, &of_texture, records.len());
        let list = records
            .iter()
            .zip(&evidence)
            .map(|(record, evidence)| resolve(map, record, evidence, stand_ins));
        Ok(Self {
            map,
            list: list.collect::<Result<_>>()?,
            by_name,
            of_texture,
        })
    }

    /// The material of a decal entity, which the compiler never saw.
    pub fn for_decal(&mut self, name: &str, stand_ins: &mut StandIns) -> Result<u32> {
        let name = dotbsp_formats::assets::material_name(name);
        let index = *self
            .by_name
            .entry(name.clone())
            .or_insert(self.list.len() as u32);
        let known = self.list.get(index as usize);
        if known.is_none_or(|known| known.material.look.is_none() && !known.material.nodraw) {
            let evidence = Evidence {
                is_decal: true,
                ..Evidence::default()
            };
            let surface = resolve(
                self.map,
                &self.map.records.material(&name),
                &evidence,
                stand_ins,
            )?;
            match self.list.get_mut(index as usize) {
                Some(known) => *known = surface,
                None => self.list.push(surface),
            }
        }
        Ok(index)
    }

    pub fn of_texture(&self, texture: usize) -> u32 {
        self.of_texture[texture]
    }

    /// The face's material, unless the compiler or a rule hides it.
    pub fn drawn_with(&self, face: &Face) -> Option<u32> {
        if !face.is_visible() {
            return None;
        }
        let index = self.of_texture(face.texture()?);
        if self[index].material.nodraw {
            None
        } else {
            Some(index)
        }
    }

    /// For a material whose unlit faces have been given less than full light.
    pub fn dim(&mut self, index: u32) {
        let surface = &mut self.list[index as usize];
        surface.material.emissive &= !surface.may_be_dimmed;
    }

    pub fn is_climbable(&self, texture: usize) -> bool {
        self.list[self.of_texture(texture) as usize]
            .material
            .climbable
    }

    pub fn iter(&self) -> impl Iterator<Item = &Surface> {
        self.list.iter()
    }

    pub fn materials(&self) -> Vec<Material> {
        self.iter()
            .map(|surface| surface.material.clone())
            .collect()
    }
}

impl std::ops::Index<u32> for Surfaces<'_> {
    type Output = Surface;

    fn index(&self, index: u32) -> &Surface {
        &self.list[index as usize]
    }
}

fn fullness(record: &vmt::Material) -> (bool, bool) {
    (
        record.shader.is_some(),
        record.get("$basetexture2").is_some(),
    )
}

fn resolve(
    map: &Map,
    record: &vmt::Material,
    evidence: &Evidence,
    stand_ins: &mut StandIns,
) -> Result<Surface> {
    let choice = look::StandInChoice::make(map, record, evidence);
    let row = map
        .rules
        .material(&record.name, &choice.stand_in.id)
        .map(|rule| &rule.row);
    let (mut material, should_be_see_through) =
        properties::derive(map, record, evidence, choice.stand_in, row);
    let mut has_holes = false;
    let is_drawn = (evidence.area > 0.0 || evidence.is_decal) && !material.nodraw;
    if is_drawn {
        has_holes = choice.assign_looks(&mut material, row, stand_ins)?;
    }
    let look = material.look.as_ref();
    let is_original = look.is_some_and(|look| look.found_by == FoundBy::Original);
    let is_a_source = row
        .and_then(|row| row.emissive)
        .unwrap_or(properties::is_a_light(record, evidence));
    Ok(Surface {
        is_unrecorded_glass: choice.stand_in.id == "glass"
            && material.kind == SurfaceKind::Opaque
            && record.shader.is_none()
            && row.is_none_or(|row| row.kind.is_none()),
        material,
        should_be_see_through,
        has_holes,
        may_be_dimmed: !is_original && !is_a_source,
        area: if is_drawn { evidence.area } else { 0.0 },
        decal_size: choice.decal_size(),
    })
}
