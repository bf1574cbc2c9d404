"""Finding the OpenXR runtime and its headset, and joining them to a window's OpenGL context."""

import contextlib
import ctypes
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import glfw
import xr

from vr_app.display import UnavailableError
from vr_app.window import Window

_OPENGL = "XR_KHR_opengl_enable"
_EGL = "XR_MNDX_egl_enable"
_PRESENCE = "XR_EXT_user_presence"  # some runtimes keep the focus while the headset lies on a table
_REASONS = {
    xr.RuntimeUnavailableError: "no OpenXR runtime is installed or running",
    xr.RuntimeFailureError: "the OpenXR runtime is not running",
    xr.FormFactorUnavailableError: "the active OpenXR runtime finds no headset",
    xr.FormFactorUnsupportedError: "the active OpenXR runtime is not one for headsets",
    xr.GraphicsDeviceInvalidError: "the headset is plugged into another graphics card than the one that draws",
}


class Runtime(NamedTuple):
    instance: Any
    system: Any
    extensions: list[str]


@contextlib.contextmanager
def connect(also: tuple[str, ...] = ()) -> Iterator[Runtime]:
    """`also` names more extensions, to be used if they are offered."""
    offered = {entry.extension_name.decode() for entry in xr.enumerate_instance_extension_properties()}
    if _OPENGL not in offered:
        raise UnavailableError("the active OpenXR runtime does not support OpenGL")
    extensions = [name for name in (_OPENGL, _EGL, _PRESENCE, *also) if name in offered]
    instance = xr.create_instance(
        xr.InstanceCreateInfo(application_info=xr.ApplicationInfo("Musterdeck"), enabled_extension_names=extensions)
    )
    try:
        yield Runtime(instance, xr.get_system(instance), extensions)
    finally:
        with contextlib.suppress(xr.XrException):
            xr.destroy_instance(instance)


def explain(error: Exception) -> str:
    return _REASONS.get(type(error), f"the OpenXR runtime answered {type(error).__name__}")


def graphics_binding(runtime: Runtime, window: Window) -> Any:
    """The window's context, as this platform's OpenXR wants it described."""
    least = xr.get_opengl_graphics_requirements_khr(runtime.instance, runtime.system).min_api_version_supported
    if window.ctx.version_code < least.major * 100 + least.minor * 10:
        raise UnavailableError(f"the OpenXR runtime needs OpenGL {least.major}.{least.minor}")
    if sys.platform == "win32":
        return _wgl_binding()
    if glfw.get_window_attrib(window.handle, glfw.CONTEXT_CREATION_API) == glfw.EGL_CONTEXT_API or window.on_wayland:
        if _EGL not in runtime.extensions:
            raise UnavailableError("the OpenXR runtime cannot draw on Wayland; set PYGLFW_LIBRARY_VARIANT=x11")
        return _egl_binding()
    return _glx_binding()


def _wgl_binding() -> Any:
    from OpenGL import WGL

    return xr.GraphicsBindingOpenGLWin32KHR(h_dc=WGL.wglGetCurrentDC(), h_glrc=WGL.wglGetCurrentContext())


def _glx_binding() -> Any:
    from OpenGL import GLX

    display, context = GLX.glXGetCurrentDisplay(), GLX.glXGetCurrentContext()
    config_id, screen, visual, found = (ctypes.c_int() for _ in range(4))
    GLX.glXQueryContext(display, context, GLX.GLX_FBCONFIG_ID, ctypes.pointer(config_id))
    GLX.glXQueryContext(display, context, GLX.GLX_SCREEN, ctypes.pointer(screen))
    wanted = (ctypes.c_int * 3)(GLX.GLX_FBCONFIG_ID, config_id.value, 0)
    config = GLX.glXChooseFBConfig(display, screen.value, wanted, ctypes.pointer(found))[0]
    GLX.glXGetFBConfigAttrib(display, config, GLX.GLX_VISUAL_ID, ctypes.pointer(visual))
    return xr.GraphicsBindingOpenGLXlibKHR(display, visual.value, config, GLX.glXGetCurrentDrawable(), context)


def _egl_binding() -> Any:
    # Importing xr ties PyOpenGL to GLX, so EGL is called directly.
    config_id_key, end_of_list = 0x3028, 0x3038
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetCurrentDisplay.restype = egl.eglGetCurrentContext.restype = ctypes.c_void_p
    display, context = ctypes.c_void_p(egl.eglGetCurrentDisplay()), ctypes.c_void_p(egl.eglGetCurrentContext())
    config, config_id, found = ctypes.c_void_p(), ctypes.c_int(), ctypes.c_int()
    egl.eglQueryContext(display, context, config_id_key, ctypes.byref(config_id))
    wanted = (ctypes.c_int * 3)(config_id_key, config_id.value, end_of_list)
    egl.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(found))
    binding = xr.GraphicsBindingEGLMNDX()
    values = {"get_proc_address": egl.eglGetProcAddress, "display": display, "config": config, "context": context}
    for name, value in values.items():
        setattr(binding, name, ctypes.cast(value, type(getattr(binding, name))))
    return binding
