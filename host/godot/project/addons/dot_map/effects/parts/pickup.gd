extends "effect.gd"
## A turning gem, for a pickup that has no model.

@onready var _gem: MeshInstance3D = $Gem


func _start() -> void:
	var meshes: Array[Node] = get_parent().find_children("*", "MeshInstance3D", true, false)
	visible = meshes.all(func(mesh: Node) -> bool: return mesh == _gem)
	set_process(visible)


func _process(_delta: float) -> void:
	_gem.rotation.y = 2.0 * age()
