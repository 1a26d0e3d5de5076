extends RefCounted
## The maps that this copy of the game has. A server names one of these, and never a path.

const SUFFIX: String = ".manifest.json"

## Each manifest's path, by `<game>/<map>`.
var paths: Dictionary[String, String] = {}


## Adds the maps of a folder that `dotbsp fleet --out` or `regen --out` has written.
func add_folder(folder: String) -> void:
	if not DirAccess.dir_exists_absolute(folder):
		return
	for game: String in DirAccess.get_directories_at(folder):
		for map: String in DirAccess.get_directories_at(folder.path_join(game)):
			var path: String = folder.path_join(game).path_join(map).path_join(map + SUFFIX)
			if FileAccess.file_exists(path):
				add_manifest(path)
	paths.sort()


## Returns its name.
func add_manifest(path: String) -> String:
	var game: String = path.get_base_dir().get_base_dir().get_file()
	var name: String = "%s/%s" % [game, path.get_file().trim_suffix(SUFFIX)]
	paths[name] = path
	return name


## Two machines can play together if this is the same on both.
func digest(name: String) -> String:
	return FileAccess.get_sha256(paths[name])
