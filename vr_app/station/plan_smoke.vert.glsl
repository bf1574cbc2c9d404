#version 330 core

uniform vec4 mapping;  // to clip space: the scale, then the offset
uniform vec3 grid;  // its corner, and the side of a cell

in vec2 position;
in float space;
out vec2 place;  // in cells, from the centre of the first
flat out float own;

void main() {
    place = (position - grid.xy) / grid.z - 0.5;
    own = space;
    gl_Position = vec4(position * mapping.xy + mapping.zw, 0.0, 1.0);
}
