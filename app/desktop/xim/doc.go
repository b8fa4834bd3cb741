// Package xim lets the window outlive its X input method. When ibus or fcitx
// exits, Xlib frees the input contexts, and GLFW 3.3 goes on using them. So the
// linker sends GLFW's calls here: GLFW holds a stand-in, and the context behind
// it is replaced as the server goes and comes. Importing the package is enough.
package xim
