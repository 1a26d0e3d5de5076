extends "effect.gd"
## A shaft of light, the way that the entity faces.

const Ribbon := preload("ribbon.gd")

@onready var _ribbon: Ribbon = $Ribbon


func _process(_delta: float) -> void:
	var reach: Vector3 = global_basis.x * length("spotlightlength", 200.0, 1.0, 4096.0)
	var widths: Vector2 = Vector2(0.6, 2.0) * length("spotlightwidth", 50.0, 1.0, 512.0)
	var points: PackedVector3Array = [global_position, global_position + reach]
	_ribbon.wipe()
	_ribbon.add(points, widths, Color(color(), 0.35), Color(color(), 0.0))
