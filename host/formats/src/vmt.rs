//! Materials: a shader and its parameters, with patches followed and the
//! compiler's generated names undone.

use crate::assets::material_name;
use crate::keyvalues::Block;
use crate::number;
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;

/// Patches of patches go two or three deep in real maps.
const MAX_PATCH_DEPTH: usize = 10;
/// Parameters that name another texture or material.
const FILE_PARAMETERS: &[&str] = &[
    "$basetexture",
    "$basetexture2",
    "$basetexture3",
    "$basetexture4",
    "$bottommaterial",
    "$bumpmap",
    "$bumpmap2",
    "$crackmaterial",
    "$detail",
    "$envmap",
    "$envmapmask",
    "$hdrbasetexture",
    "$hdrcompressedtexture",
    "$lightmap",
    "$normalmap",
    "$underwateroverlay",
];

/// All that is known of one material.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Material {
    /// The author's name for it: the compiler's wrapping is undone.
    pub name: String,
    /// In lower case. `None` if no file was found at the end of the patches, so
    /// that the parameters are only what the patches add.
    pub shader: Option<String>,
    /// In frames a second, if its base texture runs through its frames by itself.
    pub frame_rate: Option<f32>,
    parameters: BTreeMap<String, String>,
    /// Values under conditions that do not hold on a current PC.
    other_branches: Vec<(String, String)>,
}

/// The file that holds a material.
pub fn path(name: &str) -> String {
    format!("materials/{}.vmt", material_name(name))
}

impl Material {
    /// Resolves `name`, asking `read` for each file by its game path.
    pub fn load(name: &str, read: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Self {
        Self::follow(material_name(name), read, 0)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.parameters.get(key).map(String::as_str)
    }

    pub fn float(&self, key: &str) -> Option<f32> {
        self.get(key).map(number::float)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.float(key).is_some_and(|value| value != 0.0)
    }

    /// A texture's or material's name, as it is looked up.
    pub fn texture(&self, key: &str) -> Option<String> {
        self.get(key)
            .map(material_name)
            .filter(|name| is_file(name))
    }

    /// `[1 .5 0]` or `{255 128 0}`, as 0 to 1. One number is a grey.
    pub fn colour(&self, key: &str) -> Option<Vec3> {
        let text = self.get(key)?.trim();
        let full = if text.starts_with('{') { 255.0 } else { 1.0 };
        let inner = text.trim_matches(['[', ']', '{', '}']);
        match inner.split_whitespace().count() {
            0 => None,
            1 => Some(Vec3::splat(number::float(inner)) / full),
            _ => Some(number::vector(inner) / full),
        }
    }

    /// The `scale` of a transform such as `center .5 .5 scale 2 2 rotate 0 translate 0 0`.
    pub fn scale(&self, key: &str) -> Option<Vec2> {
        let text = self.get(key)?.to_ascii_lowercase();
        let scale = number::vector(text.split_once("scale")?.1).truncate();
        (scale.is_finite() && scale.element_product() != 0.0).then_some(scale)
    }

    /// Every file that the material names, under any condition.
    pub fn dependencies(&self) -> Vec<String> {
        let branches = self.other_branches.iter().map(|(key, value)| (key, value));
        let named = self
            .parameters
            .iter()
            .chain(branches)
            .filter(|(key, _)| FILE_PARAMETERS.contains(&key.as_str()));
        let file = |(key, value): (&String, &String)| {
            let name = material_name(value);
            if !is_file(&name) {
                return None;
            }
            let is_material = key.ends_with("material") || key.ends_with("overlay");
            Some(if is_material {
                path(&name)
            } else {
                format!("materials/{name}.vtf")
            })
        };
        let mut files: Vec<String> = named.filter_map(file).collect();
        files.sort();
        files.dedup();
        files
    }

    fn follow(name: String, read: &mut dyn FnMut(&str) -> Option<Vec<u8>>, depth: usize) -> Self {
        let mut material = Self {
            name,
            ..Self::default()
        };
        if depth > MAX_PATCH_DEPTH {
            return material;
        }
        let original = unwrap_generated(&material.name);
        let file = read(&path(&material.name))
            .map(|bytes| Block::parse(&bytes))
            .unwrap_or_default();
        let Some((shader, body)) = file.blocks().next() else {
            return match original {
                Some(original) => Self::follow(original, read, depth + 1),
                None => material,
            };
        };
        if !shader.eq_ignore_ascii_case("patch") {
            material.shader = Some(shader.to_ascii_lowercase());
            material.add_parameters(body, |_| true);
            material.frame_rate = frame_rate(body);
            // An author may keep their own materials under `maps/` too; only this copy is the compiler's.
            if material.name.ends_with("_wvt_patch") {
                material.name = original.unwrap_or(material.name);
            }
            return material;
        }

        let included = body.text("include").map(material_name).unwrap_or_default();
        let mut patched = Self::follow(included, read, depth + 1);
        if original.is_none() || patched.name.is_empty() {
            patched.name = material.name;
        }
        if let Some(inserted) = body.block("insert") {
            patched.add_parameters(inserted, |_| true);
        }
        if let Some(replaced) = body.block("replace") {
            // `replace` changes only parameters that the included file has. If that file is not at
            // hand, all are taken: the compiler writes only those that it saw there.
            let known = patched.parameters.clone();
            let base_is_missing = patched.shader.is_none();
            patched.add_parameters(replaced, |key| base_is_missing || known.contains_key(key));
        }
        patched
    }

    fn add_parameters(&mut self, body: &Block, wanted: impl Fn(&str) -> bool) {
        let current = body.blocks().filter(|(name, _)| is_current_block(name));
        for (key, value) in body
            .texts()
            .chain(current.flat_map(|(_, block)| block.texts()))
        {
            let key = key.to_ascii_lowercase();
            let (condition, key) = key.rsplit_once('?').unwrap_or(("", &key));
            if !holds(condition) {
                self.other_branches.push((key.into(), value.into()));
            } else if wanted(key)
                && let Some(earlier) = self.parameters.insert(key.into(), value.into())
                && !condition.is_empty()
            {
                self.other_branches.push((key.into(), earlier));
            }
        }
    }
}

fn frame_rate(body: &Block) -> Option<f32> {
    const USUAL_RATE: f32 = 15.0;
    let (_, proxy) = body.block("proxies")?.blocks().find(|(name, proxy)| {
        let animated = proxy.text("animatedtexturevar").unwrap_or_default();
        name.eq_ignore_ascii_case("animatedtexture")
            && animated.eq_ignore_ascii_case("$basetexture")
    })?;
    let rate = proxy.text("animatedtextureframerate");
    Some(rate.map_or(USUAL_RATE, number::float)).filter(|rate| (0.001..=1000.0).contains(rate))
}

/// The material inside a name that the compiler made: `maps/<map>/<material>` and
/// a cubemap's position, a water depth or `_wvt_patch`. The map's name at compile
/// time need not be the file's.
fn unwrap_generated(name: &str) -> Option<String> {
    fn strip_number(name: &str) -> Option<&str> {
        let (head, number) = name.rsplit_once('_')?;
        number.parse::<i32>().ok()?;
        Some(head)
    }
    let (_map, inner) = name.strip_prefix("maps/")?.split_once('/')?;
    let depth = || strip_number(inner)?.strip_suffix("_depth");
    let cubemap = || strip_number(strip_number(strip_number(inner)?)?);
    let original = inner
        .strip_suffix("_wvt_patch")
        .or_else(depth)
        .or_else(cubemap)?;
    Some(original.to_owned())
}

fn is_file(name: &str) -> bool {
    !name.is_empty() && name != "env_cubemap" && !name.starts_with("_rt_")
}

/// Whether a key's condition holds on a current PC.
fn holds(condition: &str) -> bool {
    if let Some(negated) = condition.strip_prefix('!') {
        return !holds(negated.trim_start_matches('!'));
    }
    !(condition.contains('<')
        || matches!(
            condition,
            "ldr" | "lowfill" | "360" | "sonyps3" | "gameconsole"
        ))
}

/// Blocks that refine the parameters for current hardware; `Proxies` and old fallbacks do not.
fn is_current_block(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains('>') || name.ends_with("_dx9") || name.ends_with("_dx90")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(name: &str, files: &[(&str, &str)]) -> Material {
        Material::load(name, &mut |path| {
            let file = files
                .iter()
                .find(|(name, _)| format!("materials/{name}.vmt") == path);
            file.map(|(_, text)| text.as_bytes().to_vec())
        })
    }

    #[test]
    fn generated_names_are_undone_whatever_the_map_was_called() {
        let cases = [
            ("maps/a/wood/floor_c17_-19_27_-2", "wood/floor_c17"),
            ("MAPS/m/maps/m/dev/water_406_7_304_depth_115", "dev/water"),
            ("maps/m/nature/blend_01_wvt_patch", "nature/blend_01"),
            ("maps/m/own_sign", "maps/m/own_sign"),
            ("tiles/a_1_2_3", "tiles/a_1_2_3"),
        ];
        for (name, original) in cases {
            assert_eq!(load(name, &[]).name, original);
        }
    }

    #[test]
    fn a_patch_is_followed() {
        let files = [
            (
                "maps/m/b_1_2_3",
                r#"patch{include "materials/a.vmt" replace{$envmap x $alpha 0} insert{$nocull 1}}"#,
            ),
            (
                "a",
                "LightmappedGeneric { $basetexture wood/a $envmap env_cubemap }",
            ),
        ];
        let material = load("maps/m/b_1_2_3", &files);
        assert_eq!(material.name, "a");
        assert_eq!(material.shader.as_deref(), Some("lightmappedgeneric"));
        assert_eq!(material.texture("$basetexture").as_deref(), Some("wood/a"));
        assert_eq!(
            (material.get("$envmap"), material.get("$alpha")),
            (Some("x"), None)
        );
        assert!(material.is_on("$nocull"));
    }

    #[test]
    fn a_patch_of_itself_ends() {
        assert_eq!(load("a", &[("a", "patch { include a }")]).shader, None);
    }

    #[test]
    fn a_backslash_is_not_an_escape() {
        let material = load(
            "a",
            &[("a", r#""UnlitGeneric" { "$basetexture" "a\tent" }"#)],
        );
        assert_eq!(material.texture("$basetexture").as_deref(), Some("a/tent"));
    }

    #[test]
    fn both_sides_of_a_condition_are_dependencies() {
        let material = load(
            "a",
            &[("a", r#"x { "ldr?$lightmap" "a" "hdr?$lightmap" "b" }"#)],
        );
        assert_eq!(
            material.dependencies(),
            ["materials/a.vtf", "materials/b.vtf"]
        );
        assert_eq!(material.get("$lightmap"), Some("b"));
    }

    #[test]
    fn an_extension_is_not_added_twice() {
        let material = load(
            "a",
            &[(
                "a",
                r#"water { $bottommaterial "water/b.vmt" $envmap env_cubemap }"#,
            )],
        );
        assert_eq!(material.dependencies(), ["materials/water/b.vmt"]);
    }

    #[test]
    fn loose_files_read_like_clean_ones() {
        let text = "\u{feff}// note\nX {\r\n$A 1 $a 2 $b 1 [$X360] $c 1 [!$X360] Proxies { s { $d 1 } } \">=DX90\" { $e 1 } $color \"{255 0 51}\"";
        let material = load("a", &[("a", text)]);
        let values = ["$a", "$b", "$c", "$d", "$e"].map(|key| material.get(key));
        assert_eq!(values, [Some("2"), None, Some("1"), None, Some("1")]);
        assert_eq!(material.colour("$color"), Some(Vec3::new(1.0, 0.0, 0.2)));
    }
}
