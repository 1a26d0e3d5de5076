extends "effect.gd"
## A glare, or a sprite that the manifest has no picture for.

@onready var _card: MeshInstance3D = $Card
@onready var _material: StandardMaterial3D = _card.material_override


func _start() -> void:
	var scaled: float = 32.0 * number("scale", 0.5, 0.1, 4.0)
	_card.scale = Vector3.ONE * 2.0 * length("horizontalglowsize", scaled, 1.0, 256.0)
	_card.visible = not get_parent().has_node(^"Sprite")
	_material.albedo_color = Color(color(), color().a * 0.7)
	set_process(_card.visible and "maxdist" in data)


## A glare fades as the viewer comes near.
func _process(_delta: float) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera:
		var unseen: float = length("mindist", 0.0, 0.0, 1e5)
		var full: float = maxf(length("maxdist", 0.0, 0.0, 1e5), unseen + 0.01)
		var distance: float = camera.global_position.distance_to(global_position)
		_material.albedo_color.a = 0.7 * smoothstep(unseen, full, distance)
