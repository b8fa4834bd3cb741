package desktop

import (
	"bytes"
	"encoding/binary"
	"runtime"
)

// trayIcon wraps the PNG as an icon file for Windows, which takes no other.
func trayIcon(png []byte) []byte {
	if runtime.GOOS != "windows" {
		return png
	}
	const headerSize = 22
	var ico bytes.Buffer
	_ = binary.Write(&ico, binary.LittleEndian, struct {
		Reserved, Type, Count            uint16
		Width, Height, Colors, Reserved2 uint8 // a size of 0 is 256 or more
		Planes, Bits                     uint16
		Size, Offset                     uint32
	}{Type: 1, Count: 1, Planes: 1, Bits: 32, Size: uint32(len(png)), Offset: headerSize})
	return append(ico.Bytes(), png...)
}
