extends "effect.gd"
## A laser, a beam, or one flash of either.

const Ribbon := preload("ribbon.gd")

var _ends: PackedVector3Array

@onready var _ribbon: Ribbon = $Ribbon


func _start() -> void:
	if "from" in data and "to" in data:
		_ends = [place("from"), place("to")]
		return
	var start: Node3D = named("lightningstart")
	var end: Node3D = named("lightningend" if "lightningend" in data else "lasertarget")
	if end:
		_ends = [start.global_position if start else global_position, end.global_position]


func _process(_delta: float) -> void:
	_ribbon.wipe()
	if _ends.is_empty():
		return
	var width: float = length("width" if "width" in data else "boltwidth", 2.0, 1.0, 256.0)
	var noise: float = length("noiseamplitude", 0.0, 0.0, 64.0)
	var points: PackedVector3Array = Ribbon.bolt(_ends[0], _ends[1], noise)
	# One that kills must be seen, however faint its author has made it.
	var halo: Color = Color(color(), maxf(color().a, 0.6))
	var core: Color = halo.lerp(Color.WHITE, 0.5)
	_ribbon.add(points, Vector2.ONE * width * 4.0, halo, halo)
	_ribbon.add(points, Vector2.ONE * width, core, core)
