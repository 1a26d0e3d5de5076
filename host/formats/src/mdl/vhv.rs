//! The light that the compiler has baked into the vertices of one static prop.

use super::fields::Fields;
use crate::Result;
use glam::Vec3;

/// For each piece of the model, the linear light at each vertex. `counts` are how many vertices they have.
pub fn read(bytes: &[u8], counts: &[usize]) -> Result<Vec<Vec<Vec3>>> {
    let file = Fields::of(bytes, "the vertex light");
    let size = file.number(12)?;
    let meshes = file.skip(40).records(file.number(20)?, 28)?.into_iter();
    let most_detailed = meshes.filter(|mesh| matches!(mesh.number(0), Ok(0)));
    let meshes = Vec::from_iter(most_detailed);
    let stored = meshes.iter().map(|mesh| mesh.number(4).ok());
    if ![4, 12].contains(&size) || !stored.eq(counts.iter().copied().map(Some)) {
        return Err(file.damaged("was baked for another version of the model"));
    }
    let of_mesh = |mesh: &Fields| {
        let vertices = file.skip(mesh.number(8)?).records(mesh.number(4)?, size)?;
        Ok(vertices
            .iter()
            .map(|it| light(&it.rest()[..size]))
            .collect())
    };
    meshes.iter().map(of_mesh).collect()
}

/// The mean of one colour, or of those for three directions. Each holds half of the light's gamma value.
fn light(bytes: &[u8]) -> Vec3 {
    let colours = bytes.as_chunks::<4>().0;
    let each = colours.iter().map(|&[blue, green, red, _]| {
        let gamma = Vec3::new(red.into(), green.into(), blue.into()) * (2.0 / 255.0);
        gamma.powf(2.2)
    });
    each.sum::<Vec3>() / colours.len() as f32
}
