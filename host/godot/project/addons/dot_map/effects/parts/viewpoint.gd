extends "effect.gd"
## Marks a camera as switched on, for the monitors that show it.


func _start() -> void:
	get_parent().set_meta(&"dot_map_fov", number("fov", 90.0, 1.0, 170.0))


func _exit_tree() -> void:
	get_parent().remove_meta(&"dot_map_fov")
