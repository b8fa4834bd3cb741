#include <X11/Xlib.h>

void xim_begin(Display *display);
void xim_end(void);
