extends SceneTree
## Runs a project's own main scene, from wherever this file is, and saves a picture. Arguments: OUT


func _initialize():
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	for _frame in 40:
		await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	var labels = root.find_children("*", "Label", true, false)
	print(" ".join(labels.map(func(label): return label.text)))
	current_scene.free()
	await create_timer(0.3, true, false, true).timeout
	quit()
