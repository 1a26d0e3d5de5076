extends "effect.gd"
## A band along the way that the entity has come.

const Ribbon := preload("ribbon.gd")
const POINTS: int = 24

## Newest first.
var _points: PackedVector3Array
var _next_point_at: float = 0.0

@onready var _ribbon: Ribbon = $Ribbon


func _process(_delta: float) -> void:
	if age() >= _next_point_at:
		_next_point_at = age() + number("lifetime", 0.5, 0.1, 30.0) / POINTS
		_points.insert(0, global_position)
		_points = _points.slice(0, POINTS)
	_points[0] = global_position
	var head: float = length("startwidth", 8.0, 0.0, 256.0)
	var tail: float = length("endwidth", 1.0, 0.0, 256.0)
	_ribbon.wipe()
	_ribbon.add(_points, Vector2(head, tail), color(), Color(color(), 0.0))
