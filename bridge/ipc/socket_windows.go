package ipc

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"time"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// listen takes a named pipe where there are no Unix sockets, as under Wine. The file at path then holds its name.
func listen(path string) (net.Listener, error) {
	l, err := net.Listen("unix", path)
	if !errors.Is(err, windows.WSAEAFNOSUPPORT) {
		return l, err
	}
	name := `\\.\pipe\agentzero-` + rand.Text()
	access, err := userAlone()
	if err == nil {
		err = os.WriteFile(path, []byte(name), 0o600)
	}
	if err != nil {
		return nil, err
	}
	if l, err = winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: access, InputBufferSize: 64 << 10, OutputBufferSize: 64 << 10}); err != nil {
		return nil, err
	}
	// Wine would give the first caller the instance that only holds the name, which nobody reads.
	if conn, err := winio.DialPipe(name, new(time.Millisecond)); err == nil {
		_ = conn.Close()
	}
	return l, nil
}

// Dial connects to the socket at path.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if !errors.Is(err, windows.WSAEAFNOSUPPORT) {
		return conn, err
	}
	name, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return winio.DialPipeContext(ctx, string(name))
}

// userAlone is an access list, in SDDL.
func userAlone() (string, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", err
	}
	return "D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")", nil
}

// makePrivate gives the folder, and what is made in it, to the user alone, wherever AGENTZERO_HOME has put it.
func makePrivate(dir string) error {
	access, err := userAlone()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString(access)
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
