//! A game's own bodies: where they are, and what the map does to them unless the game says otherwise.

use crate::space::Space;
use dotbsp_world::{Buttons, Command, Motion, Pose, Report, Vec3};
use godot::classes::{Camera3D, CharacterBody3D, CollisionShape3D};
use godot::prelude::*;

pub struct Body {
    pub node: Gd<Node3D>,
    pub command: Command,
    /// The view with which it presses the use key in the next tick.
    pub using: Option<Vec3>,
    pub speed_scale: f32,
    pub is_frozen: bool,
    /// The freeze holds its buttons too, and not only its move keys.
    pub are_buttons_frozen: bool,
    eyes: Gd<Node3D>,
    /// From the node's origin down to the lowest point of its shapes.
    to_feet: Vector3,
    /// This tick's pushes, and the last tick's.
    push: Vector3,
    last_push: Vector3,
}

impl Body {
    pub fn new(node: Gd<Node3D>) -> Self {
        let bottom = |shape: Gd<CollisionShape3D>| {
            let bounds = shape.get_shape()?.get_debug_mesh()?.get_aabb();
            Some((shape.get_transform() * bounds).position.y)
        };
        let children = node.get_children();
        let shapes = children.iter_shared().filter_map(|it| it.try_cast().ok());
        let lowest = shapes.filter_map(bottom).reduce(f32::min);
        Self {
            eyes: camera_under(&node.clone().upcast()).map_or(node.clone(), Gd::upcast),
            to_feet: Vector3::UP * lowest.unwrap_or_default(),
            node,
            command: Command::default(),
            using: None,
            speed_scale: 1.0,
            is_frozen: false,
            are_buttons_frozen: false,
            push: Vector3::ZERO,
            last_push: Vector3::ZERO,
        }
    }

    /// `None` while it is out of the tree.
    pub fn report(&self, space: &Space) -> Option<Report> {
        let is_there = |node: &&Gd<Node3D>| node.is_instance_valid() && node.is_inside_tree();
        let node = Some(&self.node).filter(is_there)?;
        let eyes = Some(&self.eyes).filter(is_there).unwrap_or(node);
        let velocity = self.character().map(|body| body.get_velocity());
        Some(Report {
            origin: space.map_point(node.get_global_position() + self.to_feet),
            velocity: space.map_vector(velocity.unwrap_or_default()),
            view: self
                .using
                .unwrap_or(space.map_view(eyes.get_global_basis())),
            is_crouched: self.command.buttons.has(Buttons::CROUCH),
        })
    }

    /// Keeps a change of speed or a freeze, which the game's controller reads through `state_of`.
    pub fn note(&mut self, motion: Motion) {
        match motion {
            Motion::Speed { scale, .. } => self.speed_scale = scale,
            Motion::Freeze(is_frozen) => {
                self.is_frozen = is_frozen;
                self.are_buttons_frozen = is_frozen;
            }
            Motion::UnfreezeButtons => self.are_buttons_frozen = false,
            _ => {}
        }
    }

    pub fn carry_out(&mut self, motion: Motion, space: &Space) {
        match motion {
            Motion::Velocity(velocity) => self.change_velocity(|_| space.vector(velocity)),
            Motion::Impulse(by) | Motion::BaseVelocity(by) => {
                self.change_velocity(|velocity| velocity + space.vector(by))
            }
            Motion::Push(by) => self.push += space.vector(by),
            Motion::Teleport { origin, angles } if self.report(space).is_some() => {
                self.node
                    .set_global_position(space.point(origin) - self.to_feet);
                if let Some(angles) = angles {
                    let upright = space.facing(&Pose::new(origin, Vec3::Y * angles.y));
                    self.node.set_global_rotation(upright.basis.get_euler());
                }
                self.node.reset_physics_interpolation();
            }
            _ => {}
        }
    }

    /// Applies this tick's pushes. The horizontal part moves the body, and the vertical part
    /// accelerates it. When the pushes end, the last horizontal part joins its velocity.
    pub fn apply_pushes(&mut self, seconds: f32) {
        let push = std::mem::take(&mut self.push);
        let level = Vector3::new(push.x, 0.0, push.z);
        let ended = std::mem::replace(&mut self.last_push, level);
        if push == Vector3::ZERO {
            self.change_velocity(|velocity| velocity + ended);
        } else if let Some(mut body) = self.character().filter(|body| body.is_inside_tree()) {
            body.move_and_collide(level * seconds);
            self.change_velocity(|velocity| velocity + Vector3::UP * push.y * seconds);
        }
    }

    fn change_velocity(&mut self, change: impl FnOnce(Vector3) -> Vector3) {
        if let Some(mut body) = self.character() {
            let velocity = change(body.get_velocity());
            body.set_velocity(velocity);
        }
    }

    fn character(&self) -> Option<Gd<CharacterBody3D>> {
        let node = Some(&self.node).filter(|node| node.is_instance_valid())?;
        node.clone().try_cast().ok()
    }
}

fn camera_under(node: &Gd<Node>) -> Option<Gd<Camera3D>> {
    let own = node.clone().try_cast().ok();
    own.or_else(|| {
        let children = node.get_children();
        children.iter_shared().find_map(|it| camera_under(&it))
    })
}
