extends RefCounted
## Gives a character's meshes materials of their own, which take the map's baked light and a side's
## colour.

const SHADER: Shader = preload("figure.gdshader")
## A character's light is never less than this, so that it can be seen.
const DIMMEST: float = 0.3

var _materials: Array[ShaderMaterial] = []
## Those that take the side's colour, each with the colour that it multiplies.
var _suits: Dictionary[ShaderMaterial, Color] = {}


## The material with the name `suit` takes the side's colour. If that is empty, all are tinted by
## it.
func _init(root: Node, suit: String) -> void:
	for mesh: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		for surface: int in mesh.get_surface_override_material_count():
			var source: BaseMaterial3D = mesh.get_active_material(surface) as BaseMaterial3D
			if source:
				mesh.set_surface_override_material(surface, _copy(source, suit))


func show_in(color: Color, light: Color) -> void:
	var least: Color = Color(DIMMEST, DIMMEST, DIMMEST).linear_to_srgb()
	for material: ShaderMaterial in _materials:
		material.set_shader_parameter(&"light", light.clamp(least))
	for material: ShaderMaterial in _suits:
		material.set_shader_parameter(&"tint", _suits[material] * color)


func _copy(source: BaseMaterial3D, suit: String) -> ShaderMaterial:
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"image", source.albedo_texture)
	material.set_shader_parameter(&"tint", source.albedo_color)
	_materials.append(material)
	if suit.is_empty():
		_suits[material] = source.albedo_color
	elif source.resource_name == suit:
		_suits[material] = Color.WHITE
	return material
