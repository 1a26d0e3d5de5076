extends "effect.gd"
## The picture is the author's art, so a frame with its name stands in.

@onready var _caption: Label = $Layer/Frame/Caption


func _start() -> void:
	var path: String = str(data.material).replace("\\", "/")
	_caption.text = path.get_file().get_basename().replace("_", " ")
