package inputmethod

import (
	"cmp"
	"image"
	"os"
	"path/filepath"
	"strings"

	"github.com/godbus/dbus/v5"
)

const (
	ibusName    = "org.freedesktop.IBus"
	ibusContext = ibusName + ".InputContext"

	drawsPreedit = 1 << 0
	tracksFocus  = 1 << 3
	releaseMask  = 1 << 30
	xStateMask   = 1<<16 - 1
	evdevOffset  = 8 // an X keycode is the kernel's and this
	voidSymbol   = 0xffffff
)

// ibus is one input context of IBus, or of fcitx5, which answers to the same name.
type ibus struct {
	conn    *dbus.Conn
	context dbus.BusObject
	focused bool
	caret   image.Rectangle

	tell    func(Event)
	preedit Event // kept while it is hidden
}

// ibusAddress reads the file that the daemon leaves for each display.
func ibusAddress() string {
	if address := os.Getenv("IBUS_ADDRESS"); address != "" {
		return address
	}
	read := func(path string) string {
		text, _ := os.ReadFile(path)
		return strings.TrimSpace(string(text))
	}
	config, _ := os.UserConfigDir()
	host, display, _ := strings.Cut(os.Getenv("DISPLAY"), ":")
	display, _, _ = strings.Cut(display, ".")
	stem := filepath.Join(config, "ibus", "bus", cmp.Or(read("/var/lib/dbus/machine-id"), read("/etc/machine-id"), "machine-id"))
	for _, path := range []string{
		os.Getenv("IBUS_ADDRESS_FILE"), stem + "-unix-" + os.Getenv("WAYLAND_DISPLAY"), stem + "-" + cmp.Or(host, "unix") + "-" + display,
	} {
		for line := range strings.Lines(read(path)) {
			if address, ok := strings.CutPrefix(strings.TrimSpace(line), "IBUS_ADDRESS="); ok && address != "" {
				return strings.Trim(address, `"`)
			}
		}
	}
	return ""
}

func dialIBus(tell func(Event)) (server, error) {
	address := ibusAddress()
	if address == "" {
		return nil, errAbsent
	}
	s := &ibus{tell: tell}
	var err error
	if s.conn, err = dbus.Connect(address, dbus.WithSignalHandler(s)); err != nil {
		return nil, err
	}
	var path dbus.ObjectPath
	err = s.conn.Object(ibusName, "/org/freedesktop/IBus").Call(ibusName+".CreateInputContext", dbus.FlagNoAutoStart, "AgentZero").Store(&path)
	if err == nil {
		s.context = s.conn.Object(ibusName, path)
		err = cmp.Or(s.conn.AddMatchSignal(dbus.WithMatchObjectPath(path)), s.call("SetCapabilities", uint32(drawsPreedit|tracksFocus)).Err)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *ibus) call(method string, args ...any) *dbus.Call {
	return s.context.Call(ibusContext+"."+method, dbus.FlagNoAutoStart, args...)
}

func (s *ibus) close() { _ = s.conn.Close() }

func (s *ibus) focus(on bool) error {
	if s.focused, s.caret = on, (image.Rectangle{}); on {
		return s.call("FocusIn").Err
	}
	return s.call("FocusOut").Err
}

func (s *ibus) key(k Key, caret image.Rectangle) (taken bool, err error) {
	if k.Release {
		k.State |= releaseMask
	} else {
		if !s.focused {
			err = s.focus(true)
		}
		if caret != s.caret {
			s.caret = caret
			err = cmp.Or(err, s.call("SetCursorLocation", int32(caret.Min.X), int32(caret.Min.Y), int32(caret.Dx()), int32(caret.Dy())).Err)
		}
	}
	err = cmp.Or(err, s.call("ProcessKeyEvent", k.Sym, k.Code-evdevOffset, k.State).Store(&taken))
	return taken, err
}

// reset ends with a key that means nothing. The daemon answers Reset itself, but
// a key only once its engine has, and so has said all that it had to.
func (s *ibus) reset() error {
	if err := s.call("Reset").Err; err != nil || !s.focused {
		return err
	}
	_, err := s.key(Key{Sym: voidSymbol, Code: evdevOffset, Release: true}, s.caret)
	return err
}

// DeliverSignal implements dbus.SignalHandler. It runs on the goroutine that reads
// replies too, which keeps the two in order, as a channel of signals would not.
func (s *ibus) DeliverSignal(iface, name string, signal *dbus.Signal) {
	var (
		text    dbus.Variant
		cursor  uint32
		visible bool
		k       Key
	)
	switch body := signal.Body; {
	case iface != ibusContext:
	case name == "CommitText" && dbus.Store(body, &text) == nil:
		s.tell(Event{Kind: Commit, Text: textOf(text)})
	case name == "ForwardKeyEvent" && dbus.Store(body, &k.Sym, &k.Code, &k.State) == nil:
		s.tell(Event{Kind: Forward, Key: Key{k.Sym, k.Code + evdevOffset, k.State & xStateMask, k.State&releaseMask != 0}})
	case name == "UpdatePreeditText" && dbus.Store(body, &text, &cursor, &visible) == nil:
		if s.preedit = (Event{Kind: Preedit, Text: textOf(text), Cursor: int(cursor)}); visible {
			s.tell(s.preedit)
		} else {
			s.tell(Event{Kind: Preedit})
		}
	case name == "ShowPreeditText":
		s.tell(s.preedit)
	case name == "HidePreeditText":
		s.tell(Event{Kind: Preedit})
	}
}

// textOf reads an IBusText: its type's name, attachments, the text and its styles.
func textOf(v dbus.Variant) (text string) {
	if fields, _ := v.Value().([]any); len(fields) > 2 {
		text, _ = fields[2].(string)
	}
	return text
}
