"""Dear ImGui, drawn through moderngl.

Its own back ends find OpenGL by themselves, through GLX or PyOpenGL, and so miss a context that was made another way.
"""

import ctypes
from pathlib import Path
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from vr_app.station.fonts import add_fonts
from vr_app.station.toolkit import imgui

VERTEX = np.dtype([("position", "f4", 2), ("uv", "f4", 2), ("tint", "u1", 4)])  # as imgui's

_LAYOUT = "2f 2f 4f1", "position", "uv", "tint"
_OVER = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA, moderngl.ZERO, moderngl.ONE


class Gui:
    """Its OpenGL objects go with the context."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        vertex, fragment = (Path(__file__).with_suffix(f".{s}.glsl").read_text("utf-8") for s in ("vert", "frag"))
        self._program = ctx.program(vertex, fragment)
        self._vertices, self._indices = ctx.buffer(reserve=4, dynamic=True), ctx.buffer(reserve=4, dynamic=True)
        content = [(self._vertices, *_LAYOUT)]
        self._indexed = ctx.vertex_array(self._program, content, self._indices, imgui.INDEX_SIZE)
        self._plain = ctx.vertex_array(self._program, content)
        self._textures: dict[int, moderngl.Texture] = {}
        self._context = imgui.create_context()
        io = imgui.get_io()
        io.set_ini_filename("")
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures.value
        add_fonts()
        style = imgui.get_style()
        style.frame_rounding = style.grab_rounding = 3
        style.frame_padding, style.window_border_size = imgui.ImVec2(8, 4), 0
        style.set_color_(imgui.Col_.window_bg.value, imgui.ImVec4(0.07, 0.085, 0.11, 1))
        style.set_color_(imgui.Col_.frame_bg.value, imgui.ImVec4(0.15, 0.18, 0.24, 1))

    def close(self) -> None:
        imgui.destroy_context(self._context)

    def texture(self, size: tuple[int, int], pixels: NDArray[np.uint8] | None = None) -> moderngl.Texture:
        """Of four channels. imgui knows it by its `glo`, until it is dropped."""
        texture = self.ctx.texture(size, 4, None if pixels is None else np.ascontiguousarray(pixels))
        texture.repeat_x = texture.repeat_y = False
        self._textures[texture.glo] = texture
        return texture

    def drop(self, texture: moderngl.Texture) -> None:
        self._textures.pop(texture.glo).release()

    def use(self, framebuffer: moderngl.Framebuffer, mapping: tuple[float, float, float, float]) -> None:
        framebuffer.use()
        self.ctx.enable_only(moderngl.BLEND)
        self.ctx.blend_func = _OVER  # type: ignore[assignment]  # moderngl takes four factors, unlike its stubs
        self._program["mapping"] = mapping

    def paint(self, vertices: NDArray[np.void], texture: moderngl.Texture, mode: int = moderngl.TRIANGLES) -> None:
        if vertices.size:
            self._vertices.orphan(vertices.nbytes)
            self._vertices.write(vertices.ravel().view(np.uint8))
            texture.use(0)
            self._plain.render(mode, vertices.size)

    def keep(self, vertices: NDArray[np.void], mode: int = moderngl.TRIANGLES) -> "Shape":
        buffer = self.ctx.buffer(vertices.tobytes() or bytes(VERTEX.itemsize))
        return Shape(buffer, self.ctx.vertex_array(self._program, [(buffer, *_LAYOUT)], mode=mode), vertices.size)

    def finish(self, framebuffer: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        """Ends imgui's frame, and draws it over so many pixels."""
        imgui.render()
        for wanted in imgui.get_platform_io().textures:
            if wanted.status != imgui.ImTextureStatus.ok:
                self._provide(wanted)
        data = imgui.get_draw_data()
        framebuffer.viewport = 0, 0, *size
        self.use(framebuffer, (2 / data.display_size.x, -2 / data.display_size.y, -1, 1))
        scale = size[0] / data.display_size.x
        for drawn in data.cmd_lists:
            _fill(self._vertices, drawn.vtx_buffer.data_address(), drawn.vtx_buffer.size() * imgui.VERTEX_SIZE)
            _fill(self._indices, drawn.idx_buffer.data_address(), drawn.idx_buffer.size() * imgui.INDEX_SIZE)
            for command in drawn.cmd_buffer:
                clip = command.clip_rect
                left, top, right, foot = clip.x * scale, clip.y * scale, clip.z * scale, clip.w * scale
                if right > left and foot > top:
                    framebuffer.scissor = int(left), int(size[1] - foot), int(right - left), int(foot - top)
                    self._textures[command.get_tex_id()].use(0)
                    self._indexed.render(moderngl.TRIANGLES, command.elem_count, command.idx_offset)
        framebuffer.scissor = 0, 0, *size
        self.ctx.enable_only(moderngl.NOTHING)

    def _provide(self, wanted: imgui.ImTextureData) -> None:
        status = imgui.ImTextureStatus
        if wanted.status == status.want_create:
            wanted.set_tex_id(self.texture((wanted.width, wanted.height), wanted.get_pixels_array()).glo)
            wanted.set_status(status.ok)
        elif wanted.status == status.want_updates:
            self._textures[wanted.get_tex_id()].write(wanted.get_pixels_array())
            wanted.set_status(status.ok)
        elif wanted.status == status.want_destroy:
            self.drop(self._textures[wanted.get_tex_id()])
            wanted.set_tex_id(0)
            wanted.set_status(status.destroyed)


class Shape(NamedTuple):
    """Vertices that stay on the graphics card."""

    buffer: moderngl.Buffer
    array: moderngl.VertexArray
    size: int

    def paint(self, texture: moderngl.Texture) -> None:
        if self.size:
            texture.use(0)
            self.array.render(vertices=self.size)

    def release(self) -> None:
        self.array.release()
        self.buffer.release()


class Canvas:
    """A picture that is drawn with OpenGL and shown among the widgets."""

    def __init__(self, gui: Gui) -> None:
        self._gui = gui
        self._make((1, 1))

    def sized(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        if size != self._texture.size:
            self.release()
            self._make(size)
        return self._framebuffer

    def show(self, name: str, width: float, height: float) -> None:
        """As one item, which can be hovered and dragged."""
        imgui.invisible_button(name, imgui.ImVec2(width, height))
        corners = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.ImVec2(0, 1), imgui.ImVec2(1, 0)
        imgui.get_window_draw_list().add_image(imgui.ImTextureRef(self._texture.glo), *corners)

    def release(self) -> None:
        self._framebuffer.release()
        self._gui.drop(self._texture)

    def _make(self, size: tuple[int, int]) -> None:
        self._texture = self._gui.texture(size)
        self._texture.swizzle = "RGB1"
        self._framebuffer = self._gui.ctx.framebuffer(self._texture)
        self._framebuffer.clear()


def _fill(buffer: moderngl.Buffer, address: int, length: int) -> None:
    if length:
        buffer.orphan(length)
        buffer.write(ctypes.string_at(address, length))
