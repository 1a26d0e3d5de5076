attribute vec3 centre;
attribute float size;
attribute vec4 shade;

varying vec2 vCorner;
varying vec4 vShade;

void main() {
  vCorner = position.xy * 2.0;
  vShade = shade;
  vec4 seen = viewMatrix * vec4(centre, 1.0);
  // A little towards the eye, or the wall that a lamp hangs on would cut its glow.
  seen.xyz += vec3(position.xy * size, 0.0) - normalize(seen.xyz) * min(size * 0.3, 12.0);
  gl_Position = projectionMatrix * seen;
}
