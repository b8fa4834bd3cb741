//go:build !wayland

#include <GL/gl.h>
#include <string.h>

#include "_cgo_export.h"

void __real_glfwSwapBuffers(void *window);

static int partly;

// The linker sends the end of each of Fyne's frames here.
void __wrap_glfwSwapBuffers(void *window) {
	if (!partly || endFrame()) __real_glfwSwapBuffers(window);
}

// canPaintPartly wants Mesa's software renderer, whose swap is a copy that leaves the picture where it was.
int canPaintPartly(void) {
	const char *renderer = (const char *)glGetString(GL_RENDERER);
	return partly = renderer && !strncmp(renderer, "llvmpipe", strlen("llvmpipe"));
}

void clipTo(int x, int y, int width, int height) {
	glEnable(GL_SCISSOR_TEST);
	glScissor(x, y, width, height);
}
