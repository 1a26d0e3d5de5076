extends "effect.gd"
## A shot's path. It starts a little way off and below the eyes, where the weapon is.

const Ribbon := preload("ribbon.gd")

@export var tint: Color = Color(1.0, 0.86, 0.55)

@onready var _ribbon: Ribbon = $Ribbon


func _process(_delta: float) -> void:
	var eyes: Vector3 = place("from")
	var ahead: Vector3 = eyes.direction_to(global_position)
	var muzzle: Vector3 = ahead * 36.0 + ahead.cross(Vector3.UP) * 8.0 + Vector3.DOWN * 7.0
	var points: PackedVector3Array = [eyes + muzzle * metres(1.0), global_position]
	_ribbon.wipe()
	_ribbon.add(points, Vector2(metres(0.8), metres(3.0)), Color(tint, 0.4), tint)
