extends MeshInstance3D
## Bands that face the camera, along lines of points in the scene. It is drawn anew in each frame.

## In metres. From farther off, a band is drawn wider, so that it never thins to nothing.
const THINNEST_AT_A_METRE: float = 0.003

var _bands: ImmediateMesh = ImmediateMesh.new()


func _ready() -> void:
	mesh = _bands
	top_level = true
	global_transform = Transform3D.IDENTITY


func wipe() -> void:
	_bands.clear_surfaces()


## The width and the colour change from the first point to the last.
func add(points: PackedVector3Array, widths: Vector2, first: Color, last: Color) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	if camera == null or points.size() < 2:
		return
	_bands.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for at: int in points.size():
		var share: float = float(at) / (points.size() - 1)
		var along: Vector3 = points[mini(at + 1, points.size() - 1)] - points[maxi(at - 1, 0)]
		var to_eyes: Vector3 = camera.global_position - points[at]
		var width: float = lerpf(widths.x, widths.y, share)
		width = maxf(width, THINNEST_AT_A_METRE * to_eyes.length())
		var across: Vector3 = along.cross(to_eyes).normalized() * width
		for side: float in [0.0, 1.0]:
			_bands.surface_set_color(first.lerp(last, share))
			_bands.surface_set_uv(Vector2(side, 0.5))
			_bands.surface_add_vertex(points[at] + across * (side - 0.5))
	_bands.surface_end()


## Each point between the ends strays by up to `noise`.
static func bolt(from: Vector3, to: Vector3, noise: float) -> PackedVector3Array:
	const STEPS: int = 12
	var points: PackedVector3Array = [from]
	for step: int in range(1, STEPS):
		var stray: Vector3 = Vector3(randf_range(-1, 1), randf_range(-1, 1), randf_range(-1, 1))
		points.append(from.lerp(to, float(step) / STEPS) + stray * noise)
	points.append(to)
	return points
