extends "effect.gd"
## Shakes the current camera through its offsets, which leaves its transform to the game.

var _camera: Camera3D
var _offset: float = 0.0


func _process(_delta: float) -> void:
	_shift(0.0)
	var left: float = 1.0 - age() / number("duration", 1.0, 0.01, 1e4)
	if left <= 0.0:
		set_process(false)
		return
	_camera = get_viewport().get_camera_3d()
	var radius: float = length("radius", 0.0, 0.0, 1e6)
	if _camera and (radius == 0.0 or _camera.global_position.distance_to(global_position) < radius):
		_shift(sin(age() * 60.0) * length("amplitude", 4.0, 0.0, 16.0) * 0.3 * left)


func _exit_tree() -> void:
	_shift(0.0)


func _shift(offset: float) -> void:
	if is_instance_valid(_camera):
		_camera.v_offset += offset - _offset
	_offset = offset
