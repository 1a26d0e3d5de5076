extends "effect.gd"
## Lays a viewpoint's picture over a brush, while the viewer is near enough to see it.

## In metres.
@export var reach: float = 25.0

var _material: StandardMaterial3D = StandardMaterial3D.new()
var _screens: Array[Node]
var _viewpoint: Node3D

@onready var _picture: SubViewport = $Picture
@onready var _camera: Camera3D = $Picture/Camera


func _start() -> void:
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.albedo_texture = _picture.get_texture()
	_screens = get_parent().find_children("*", "MeshInstance3D", false, false)
	_viewpoint = named("target")


func _process(_delta: float) -> void:
	var is_on: bool = is_instance_valid(_viewpoint) and _viewpoint.has_meta(&"dot_map_fov")
	_lay_over(_material if is_on else null)
	if is_on and _is_near():
		_camera.global_transform = _viewpoint.global_transform.rotated_local(Vector3.UP, -PI / 2.0)
		_camera.fov = _viewpoint.get_meta(&"dot_map_fov")
		_picture.render_target_update_mode = SubViewport.UPDATE_ONCE


func _exit_tree() -> void:
	_lay_over(null)


func _is_near() -> bool:
	var eyes: Camera3D = get_viewport().get_camera_3d()
	for screen: MeshInstance3D in _screens:
		var box: AABB = screen.global_transform * screen.get_aabb()
		if eyes and box.grow(reach).has_point(eyes.global_position):
			return true
	return false


func _lay_over(material: Material) -> void:
	for screen: Variant in _screens:
		if is_instance_valid(screen):
			var mesh: MeshInstance3D = screen
			mesh.material_overlay = material
