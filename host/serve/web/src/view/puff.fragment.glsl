varying vec2 vCorner;
// Already multiplied by its alpha. With none, it only adds light.
varying vec4 vShade;

void main() {
  float inside = max(0.0, 1.0 - length(vCorner));
  gl_FragColor = vShade * inside * inside;
}
