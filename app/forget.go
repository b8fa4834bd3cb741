package app

import (
	"errors"
	"time"

	"agentzero/app/control"
	"agentzero/app/home"
)

// pruneEvery is how often an engine looks for runs past their retention.
const pruneEvery = time.Hour

// EraseTraces removes what is left of runs that the journal has erased: their
// lines in the log, their checkpoints, the saved screens that show them, and what a running engine holds of them.
func EraseTraces(dirs home.Dirs, runs []string) error {
	return errors.Join(eraseStored(dirs, runs), control.Dial(dirs.Run).Forget(runs))
}

func eraseStored(dirs home.Dirs, runs []string) error {
	gone := map[string]bool{}
	for _, run := range runs {
		gone[run] = true
	}
	return errors.Join(scrubLog(dirs.Log, gone), screensIn(dirs).erase(runs), OpenUndo(dirs).ForgetIf(func(run string) bool { return gone[run] }))
}

// erased follows this engine's own deleting and pruning.
func (e *Engine) erased(runs []string) error {
	e.Forget(runs)
	if e.options.Lasting {
		return eraseStored(e.Dirs, runs)
	}
	return EraseTraces(e.Dirs, runs)
}

// Forget drops erased runs from memory, whichever process erased them.
func (e *Engine) Forget(runs []string) {
	for _, run := range runs {
		e.Bots.Forget(run)
	}
	if e.session != nil {
		e.session.screens.forget(runs)
	}
	if e.News != nil {
		e.News.Erase(runs)
	}
}

func (e *Engine) prune() {
	if err := e.Journal.Prune(e.Settings.Get().History.RetentionDays); err != nil {
		e.Log.Warn().Err(err).Msg("prune")
	}
	if e.session != nil {
		e.session.screens.expire()
	}
}

// keepPruning prunes now, and from time to time until stop is called.
func (e *Engine) keepPruning() (stop func()) {
	e.prune()
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for tick := time.Tick(pruneEvery); ; e.prune() {
			select {
			case <-tick:
			case <-quit:
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}
