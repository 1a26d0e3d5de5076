extends Node3D
## What the addon's effect scenes share. Each overrides `_start`, and reads the effect's data
## through this.

var map: DotMapWorld
var effect: Dictionary
var data: Dictionary


func play(its_map: DotMapWorld, its_effect: Dictionary) -> void:
	map = its_map
	effect = its_effect
	data = effect.data
	_start()


func _start() -> void:
	pass


## In seconds.
func age() -> float:
	var since: float = effect.since
	return maxf(map.get_seconds() - since, 0.0)


## A map may write anything, so each number is held to a range.
func number(key: String, usual: float, least: float, most: float) -> float:
	var value: float = str(data[key]).to_float() if key in data else usual
	return clampf(value, least, most) if is_finite(value) else usual


## The same, from map units to metres.
func length(key: String, usual: float, least: float, most: float) -> float:
	return metres(number(key, usual, least, most))


func metres(units: float) -> float:
	return units * map.get_metres_per_unit()


func has_flag(flag: int) -> bool:
	return str(data.get("spawnflags", 0)).to_int() & flag != 0


## The entity's render colour.
func color() -> Color:
	return data.get("colour", Color.WHITE)


## For a key that holds `r g b`.
func color_in(key: String, usual: Color) -> Color:
	var parts: PackedFloat64Array = str(data.get(key, "")).split_floats(" ", false)
	if parts.size() < 3:
		return usual
	return Color(parts[0] / 255.0, parts[1] / 255.0, parts[2] / 255.0).clamp()


## In the scene, for a key that holds a place in the map.
func place(key: String) -> Vector3:
	var point: Vector3 = data[key]
	return map.map_to_scene(point)


## In the scene, for a key that holds a direction or a velocity in the map.
func way(key: String) -> Vector3:
	return place(key) - map.map_to_scene(Vector3.ZERO)


## The node of the first entity that a key names. Null if there is none.
func named(key: String) -> Node3D:
	var wanted: String = str(data.get(key, ""))
	var found: PackedInt64Array = map.find(wanted) if wanted else PackedInt64Array()
	return map.node_of(found[0]) if found else null
