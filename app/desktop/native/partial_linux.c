//go:build !wayland

#include <GL/glx.h>
#include <string.h>

#include "_cgo_export.h"

void __real_glfwSwapBuffers(void *window);

static PFNGLXCOPYSUBBUFFERMESAPROC copy;

// The linker sends the end of each of Fyne's frames here.
void __wrap_glfwSwapBuffers(void *window) {
	if (!copy || endFrame()) __real_glfwSwapBuffers(window);
}

int drawsInSoftware(void) {
	Display *display = glXGetCurrentDisplay();
	const char *renderer = (const char *)glGetString(GL_RENDERER);
	if (display && renderer && !strncmp(renderer, "llvmpipe", strlen("llvmpipe")) &&
		strstr(glXQueryExtensionsString(display, DefaultScreen(display)), "GLX_MESA_copy_sub_buffer"))
		copy = (PFNGLXCOPYSUBBUFFERMESAPROC)glXGetProcAddressARB((const GLubyte *)"glXCopySubBufferMESA");
	return copy != NULL;
}

void clipTo(int x, int y, int width, int height) {
	glEnable(GL_SCISSOR_TEST);
	glScissor(x, y, width, height);
}

void showPart(int x, int y, int width, int height) { copy(glXGetCurrentDisplay(), glXGetCurrentDrawable(), x, y, width, height); }
