package cli

type windowCmd struct {
	sessionFlags
	NewWindow bool   `help:"Open a further window, and do not raise the one that is open."`
	Host      string `placeholder:"SSH-DESTINATION" help:"Open a window on the engine of that machine, through your ssh."`
}

type trayCmd struct{}
