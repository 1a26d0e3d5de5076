//! Between a map's units and axes and Godot's metres and axes.

use dotbsp_manifest::space::{from_gltf, to_gltf};
use dotbsp_world::Pose;
use glam::{Mat4, Vec3};
use godot::prelude::*;

#[derive(Clone, Copy)]
pub struct Space {
    pub metres_per_unit: f32,
    /// Where the map's own node is.
    pub placed: Transform3D,
}

impl Space {
    /// Inside the map's own node.
    pub fn local(metres_per_unit: f32) -> Self {
        Self {
            metres_per_unit,
            placed: Transform3D::IDENTITY,
        }
    }

    pub fn point(&self, point: Vec3) -> Vector3 {
        self.placed.origin + self.vector(point)
    }

    pub fn vector(&self, by: Vec3) -> Vector3 {
        self.placed.basis * direction(by) * self.metres_per_unit
    }

    pub fn aabb(&self, [low, high]: [Vec3; 2]) -> Aabb {
        let local = Self::local(self.metres_per_unit);
        self.placed * Aabb::new(local.point(low), local.vector(high - low)).abs()
    }

    /// An entity's own space, in which it faces +X.
    pub fn transform(&self, pose: &Pose) -> Transform3D {
        let axis = |axis: Vec3| self.placed.basis * direction(pose.turn(from_gltf(axis)));
        let basis = Basis::from_cols(axis(Vec3::X), axis(Vec3::Y), axis(Vec3::Z));
        Transform3D::new(basis, self.point(pose.origin))
    }

    /// The same, turned to face -Z as a camera or a character does.
    pub fn facing(&self, pose: &Pose) -> Transform3D {
        let Transform3D { basis, origin } = self.transform(pose);
        let basis = Basis::from_cols(basis.col_c(), basis.col_b(), -basis.col_a());
        Transform3D::new(basis, origin)
    }

    pub fn map_point(&self, point: Vector3) -> Vec3 {
        self.map_vector(point - self.placed.origin)
    }

    pub fn map_vector(&self, by: Vector3) -> Vec3 {
        from_gltf((self.placed.basis.inverse() * by).to_array().into()) / self.metres_per_unit
    }

    /// The pitch and yaw along a node's -Z.
    pub fn map_view(&self, basis: Basis) -> Vec3 {
        dotbsp_plugin::component::facing(self.map_vector(-basis.col_c()).normalize_or(Vec3::X))
    }
}

pub fn direction(way: Vec3) -> Vector3 {
    vector(to_gltf(way))
}

/// Changes only the type: for a vector that is in Godot's axes already, or is not spatial.
pub fn vector(vector: Vec3) -> Vector3 {
    Vector3::from_array(vector.into())
}

/// Of a glb's node.
pub fn transform(matrix: Mat4) -> Transform3D {
    let [a, b, c, origin] = [0, 1, 2, 3].map(|at| vector(matrix.col(at).truncate()));
    Transform3D::from_cols(a, b, c, origin)
}

/// Godot's colour properties are in sRGB.
pub fn colour(linear: Vec3) -> Color {
    Color::from_rgb(linear.x, linear.y, linear.z).linear_to_srgb()
}
