extends "effect.gd"
## Scrolls a belt's texture as the original does: along its width, once for every 128 units.

const UNITS_A_REPEAT: float = 128.0

## The belt's meshes, each with the copy of its material that it has been given.
var _copies: Dictionary[MeshInstance3D, ShaderMaterial] = {}


func _process(_delta: float) -> void:
	var slide: float = fposmod(age() * number("speed", 0.0, -1e4, 1e4) / UNITS_A_REPEAT, 64.0)
	for mesh: MeshInstance3D in get_parent().find_children("*", "MeshInstance3D", false, false):
		if mesh.material_override is not ShaderMaterial:
			continue
		if _copies.get(mesh) != mesh.material_override:
			_copies[mesh] = mesh.material_override.duplicate()
			mesh.material_override = _copies[mesh]
		_copies[mesh].set_shader_parameter(&"slide", slide)
