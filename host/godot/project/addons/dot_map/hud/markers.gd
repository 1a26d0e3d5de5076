extends Control
## The game's markers, which are seen through walls. The nearer of two that would overlap is kept.

const Reading := preload("reading.gd")
const MOST: int = 40

var _taken: Array[Rect2] = []


func show_reading(reading: Reading) -> void:
	_taken.clear()
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera and not reading.is_blind():
		for marker: Dictionary in _nearest_first(reading, camera):
			var place: Vector3 = marker.position
			if _taken.size() < MOST and camera.is_position_in_frustum(place):
				_add(marker, camera.unproject_position(place))
	for spare: Label in get_children().slice(_taken.size()):
		spare.hide()


## Each with its place in the scene.
func _nearest_first(reading: Reading, camera: Camera3D) -> Array[Dictionary]:
	var markers: Array[Dictionary] = []
	for marker: Dictionary in reading.items("marker"):
		var entity: int = marker.entity
		var place: Vector3 = marker.position
		if entity != DotMapWorld.NOBODY:
			place += reading.map.shown_transform(entity).origin
		if entity == DotMapWorld.NOBODY or entity != reading.map.get_viewer():
			var distance: float = camera.global_position.distance_to(place)
			markers.append(marker.merged({"position": place, "distance": distance}, true))
	markers.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.distance < b.distance)
	return markers


func _add(marker: Dictionary, point: Vector2) -> void:
	if _taken.size() == get_child_count():
		var fresh: Label = Label.new()
		fresh.theme_type_variation = &"Marker"
		fresh.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
		add_child(fresh)
	var label: Label = get_child(_taken.size())
	label.text = marker.label
	label.self_modulate = marker.color
	label.reset_size()
	label.position = point - label.size * Vector2(0.5, 1.0)
	label.show()
	if not _taken.any(label.get_rect().intersects):
		_taken.append(label.get_rect())
