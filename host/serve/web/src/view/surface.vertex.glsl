attribute vec2 uv1;
uniform vec2 repeat;
uniform vec3 light;

varying vec2 vUv;
varying vec2 vLightUv;
varying vec4 vShade;
varying vec3 vFromEye;

void main() {
  mat4 placed = modelMatrix;
  vShade = vec4(light, 1.0);
#ifdef USE_INSTANCING
  placed *= instanceMatrix;
  vShade.rgb = instanceColor;
#endif
#ifdef FADES
  vShade.a = color.a;
#endif
  // From a fixed direction, so that what has no baked light still shows its form.
  vShade.rgb *= 0.68 + 0.32 * dot(normalize(mat3(placed) * normal), vec3(0.48, 0.32, 0.82));
  vUv = uv * repeat;
  vLightUv = uv1;
  vec4 seen = viewMatrix * placed * vec4(position, 1.0);
  vFromEye = seen.xyz;
  gl_Position = projectionMatrix * seen;
}
