//! The files of an entry that can be rebuilt from `source.bsp`.

mod census;
mod doc;
mod mesh;
mod pak;

pub(crate) use pak::Spelling;

use crate::MapHash;
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::entities::Entity;
use dotbsp_manifest::document;
use schemars::transform::{RecursiveTransform, Transform};

pub(crate) struct Derived {
    /// Each file's path inside the entry, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    pub warnings: Vec<String>,
}

impl Derived {
    pub fn from(source: &[u8], hash: &MapHash, spelling: Spelling) -> dotbsp_formats::Result<Self> {
        let bsp = Bsp::read(source)?;
        bsp.check_lighting()?;
        let entities = bsp.entities()?;
        let owners = model_owners(&bsp, &entities);
        let doc = doc::Doc::new(&bsp, &entities, &owners, hash);
        let (mesh, mesh_data) = mesh::Mesh::new(&bsp, &owners);
        let mut derived = Self {
            files: vec![
                ("doc.json".into(), document::compact(&doc)),
                ("mesh.json".into(), document::compact(&mesh)),
                ("mesh.bin".into(), mesh_data),
                (
                    "census.json".into(),
                    document::pretty(&census::Census::new(&bsp, &entities)),
                ),
                ("pak.txt".into(), pak::listing(bsp.pak())),
            ],
            warnings: bsp.warnings().to_vec(),
        };
        pak::extract_text(bsp.pak(), spelling, &mut derived);
        Ok(derived)
    }
}

/// The JSON Schema of `doc.json`.
pub fn doc_schema() -> schemars::Schema {
    // Compilers leave unused floats uninitialised, and JSON has only null for those that are no number.
    let allow_null = |schema: &mut schemars::Schema| {
        if let Some(kind) = schema.get_mut("type")
            && *kind == "number"
        {
            *kind = ["number", "null"].into();
        }
    };
    let mut schema = document::schema::<doc::Doc>();
    RecursiveTransform(allow_null).transform(&mut schema);
    schema
}

/// For each brush model, the first entity that names it. The world belongs to entity 0.
fn model_owners(bsp: &Bsp, entities: &[Entity]) -> Vec<Option<usize>> {
    let mut owners = vec![None; bsp.models().len()];
    for (index, entity) in entities.iter().enumerate() {
        let model = if index == 0 {
            Some(0)
        } else {
            entity.brush_model()
        };
        if let Some(owner) = model.and_then(|model| owners.get_mut(model)) {
            owner.get_or_insert(index);
        }
    }
    owners
}
