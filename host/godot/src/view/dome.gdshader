render_mode disable_fog;

void sky() {
	COLOR = sky_colour(EYEDIR);
}
