package tab

import (
	"time"

	"agentzero/bridge/roster"
	"agentzero/bridge/shell/driver"
)

// factsPatience bounds the wait for a slow start-up file or prompt hook.
const factsPatience = 5 * time.Second

// promisedFacts are those of the prompt that a shell is at, or is on its way to.
type promisedFacts struct {
	known chan struct{}
	roster.ShellFacts
}

// Facts says what decides the meaning of a command here. A job ends before its shell
// has drawn the next prompt, so Facts may wait for that, and is not for the UI thread.
// Shell is empty unless our own shell would be the one to read the command.
func (t *Tab) Facts() roster.ShellFacts {
	if promise := t.facts.Load(); promise != nil {
		select {
		case <-promise.known:
			return promise.ShellFacts
		case <-t.gone:
		case <-time.After(factsPatience):
		}
	}
	return roster.ShellFacts{Dir: t.Info().Dir}
}

// expectFacts makes Facts wait for the next setFacts.
func (t *Tab) expectFacts() {
	if !t.factsDue() {
		t.facts.Store(&promisedFacts{known: make(chan struct{})})
	}
}

func (t *Tab) factsDue() bool {
	promise := t.facts.Load()
	if promise == nil {
		return false
	}
	select {
	case <-promise.known:
		return false
	default:
		return true
	}
}

// setFacts takes a shell's facts. With no Shell, the prompt is not ours.
func (t *Tab) setFacts(f driver.Facts) {
	t.expectFacts()
	promise := t.facts.Load()
	defer close(promise.known)
	if f.Host != "" {
		promise.ShellFacts = roster.ShellFacts{Dir: t.dir, Host: f.Host, HostDir: f.Dir}
		return
	}
	if f.Dir != "" {
		t.dir = f.Dir
	}
	promise.ShellFacts = roster.ShellFacts{Shell: f.Shell, Dir: t.dir, Path: f.Path, Aliases: f.Aliases, Functions: f.Functions, Env: f.Env, Globals: f.Globals}
}
