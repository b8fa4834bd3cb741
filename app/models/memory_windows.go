package models

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func memory() int64 {
	var kilobytes int64
	installed := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetPhysicallyInstalledSystemMemory")
	_, _, _ = installed.Call(uintptr(unsafe.Pointer(&kilobytes)))
	return kilobytes << 10
}
