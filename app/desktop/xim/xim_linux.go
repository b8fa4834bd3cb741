//go:build !wayland

package xim

// #cgo LDFLAGS: -Wl,--wrap=XOpenIM -Wl,--wrap=XCloseIM -Wl,--wrap=XFilterEvent
// #cgo LDFLAGS: -Wl,--wrap=XCreateIC -Wl,--wrap=XDestroyIC -Wl,--wrap=XGetICValues
// #cgo LDFLAGS: -Wl,--wrap=XSetICFocus -Wl,--wrap=XUnsetICFocus -Wl,--wrap=Xutf8LookupString
// #cgo LDFLAGS: -lX11 -ldl
import "C"
