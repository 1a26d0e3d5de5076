extends "effect.gd"
## Baked light is shown at an exposure of 1, unless the map's limits exclude that.

## The strength of the glow for a bloom scale of 1.
@export var bloom: float = 0.3

var _environment: Environment


func _start() -> void:
	_environment = get_world_3d().environment if map.sets_environment else null
	if _environment == null:
		return
	var most: float = number("most_exposure", 0.0, 0.0, 4.0)
	var least: float = number("least_exposure", 0.0, 0.0, 4.0)
	var exposure: float = maxf(minf(1.0, most) if most > 0.0 else 1.0, least)
	_environment.tonemap_exposure = maxf(exposure, 0.25)
	_environment.glow_intensity = bloom * number("bloom", 0.0, 0.0, 3.0)
	_environment.glow_hdr_threshold = 0.8
	_environment.glow_enabled = _environment.glow_intensity > 0.0


func _exit_tree() -> void:
	if _environment:
		_environment.tonemap_exposure = 1.0
		_environment.glow_enabled = false
