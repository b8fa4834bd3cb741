package tab

import (
	"agentzero/bridge/screen"
	"agentzero/bridge/shell"
)

// sshFailed is the least exit status that is ssh's own or a signal's, and so says nothing of the host.
const sshFailed = 128

// noteConnection follows whether an ssh host has run our command.
func (d *shellDriver) noteConnection(mark shell.Mark, facts *shell.Facts) {
	switch {
	case mark.Kind == shell.Connecting:
		d.ungreeted = new(d.screen.Mark())
	case mark.Host != "":
		d.ungreeted = nil
	case mark.Kind == shell.Ended:
		d.disconnected(mark.Status)
	case facts != nil:
		d.disconnected(facts.Status)
	}
}

// disconnected notes a host that never ran our command: it has no sh, or runs a command of its own.
// Only one that said so has surely done nothing, and may be connected to again unasked.
func (d *shellDriver) disconnected(status int) (refused bool) {
	var from *screen.Pos
	if from, d.ungreeted = d.ungreeted, nil; from == nil || status >= sshFailed {
		return false
	}
	if err := d.own.KeepPlain(); err != nil {
		d.log.Warn().Err(err).Msg("note a host without integration")
		return false
	}
	if refused = shell.RefusedOurCommand(d.screen.TextFrom(*from)); refused {
		d.show([]byte("\x1b[2m[that host takes no shell integration: from the next connection on, it is left out]\x1b[m\r\n"))
	}
	return refused
}
