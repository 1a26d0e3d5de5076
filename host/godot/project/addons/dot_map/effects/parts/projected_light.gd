extends "effect.gd"
## The projected picture is the author's art, so a plain cone of light stands in.

@onready var _light: SpotLight3D = $Light


func _start() -> void:
	_light.spot_angle = number("lightfov", 90.0, 2.0, 170.0) / 2.0
	_light.spot_range = length("farz", 750.0, 1.0, 4096.0)
	_light.light_color = color_in("lightcolor", Color.WHITE)
