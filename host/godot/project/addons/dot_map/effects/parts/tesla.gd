extends "effect.gd"
## Bursts of arcs around a point.

const Ribbon := preload("ribbon.gd")
const BURST_SECONDS: float = 0.3

var _tips: PackedVector3Array
var _burst: int = -1

@onready var _ribbon: Ribbon = $Ribbon


func _process(_delta: float) -> void:
	_ribbon.wipe()
	var interval: float = number("interval_max", 1.0, BURST_SECONDS, 60.0)
	if floori(age() / interval) != _burst:
		_burst = floori(age() / interval)
		_choose_tips()
	if fmod(age(), interval) > BURST_SECONDS:
		return
	var widths: Vector2 = Vector2(1.0, 0.3) * length("thick_max", 5.0, 1.0, 32.0)
	var tint: Color = color_in("m_color", Color.LIGHT_SKY_BLUE)
	for tip: Vector3 in _tips:
		var noise: float = tip.length() / 20.0
		_ribbon.add(Ribbon.bolt(global_position, global_position + tip, noise), widths, tint, tint)


func _choose_tips() -> void:
	_tips.clear()
	for _arc: int in int(number("beamcount_max", 6.0, 1.0, 12.0)):
		var direction: Vector3 = Vector3(randfn(0, 1), randfn(0, 1), randfn(0, 1)).normalized()
		_tips.append(direction * length("m_flradius", 200.0, 8.0, 1024.0) * randf_range(0.4, 1.0))
