package tab

import (
	"context"
	"runtime"

	"agentzero/bridge/job"
	"agentzero/bridge/phrase"
)

// message is mail for a tab, handled on its goroutine.
type message interface{ deliver(*Tab) }

// request is mail that a running tab may refuse.
type request interface{ answer(*Tab) error }

// post never blocks. A closed tab's mail is dropped.
func (t *Tab) post(m message) {
	if t.ctx.Err() == nil {
		t.inbox.Put(m)
	}
}

// ask waits for the answer even if ctx ends, since the caller must know whether anything was typed.
func (t *Tab) ask(ctx context.Context, r request) error {
	m := askMsg{ctx, r, make(chan error, 1)}
	t.post(m)
	select {
	case err := <-m.reply:
		return err
	case <-t.gone:
	}
	select {
	case err := <-m.reply:
		return err
	default:
		return phrase.Errorf("tab.tab_closed_open", "tab %s is closed: open another with stage_open", t.Name())
	}
}

type askMsg struct {
	ctx     context.Context
	request request
	reply   chan error
}

func (m askMsg) deliver(t *Tab) {
	err := m.ctx.Err()
	if t.exited {
		err = phrase.Errorf("tab.program_tab_exited", "the program in tab %s has exited: open another tab with stage_open", t.Name())
	} else if err == nil {
		err = m.request.answer(t)
	}
	t.publish()
	m.reply <- err
}

type orderMsg struct {
	ctx   context.Context
	order job.Order
}

func (m orderMsg) answer(t *Tab) error { return t.front().order(m.ctx, m.order) }

type pressMsg string

func (m pressMsg) answer(t *Tab) error { return t.front().press([]byte(m)) }

type inputMsg string

func (m inputMsg) deliver(t *Tab) {
	if !t.exited && m != "" {
		t.front().input([]byte(m))
	}
}

type reportMsg string

func (m reportMsg) deliver(t *Tab) {
	if !t.exited {
		t.front().report([]byte(m))
	}
}

type resizeMsg struct{}

func (resizeMsg) deliver(t *Tab) {
	if !t.exited {
		t.pty.Load().SetCellSize(t.screen.CellSize())
		t.pty.Load().Resize(t.screen.Size())
		t.sizeInDoubt = batches + 2 // those that were read already, and the prompt's
	}
}

// insistOnSize follows the first output after a resize. Readline reads the size and writes it back before
// each prompt, which undoes a resize in between. To set the same size again signals nobody, but on Windows.
func (t *Tab) insistOnSize() {
	if t.sizeInDoubt > 0 && runtime.GOOS != "windows" {
		t.sizeInDoubt--
		t.pty.Load().Resize(t.screen.Size())
	}
}

type interruptMsg struct{}

func (interruptMsg) deliver(t *Tab) {
	if !t.exited {
		t.front().interrupt()
	}
}

// cancelMsg says that the context of an order has ended.
type cancelMsg job.ID

func (m cancelMsg) deliver(t *Tab) {
	if !t.exited {
		t.front().cancel(job.ID(m))
	}
}

// onCancel has the occupant's cancel called when ctx ends, unless stop comes first.
func (t *Tab) onCancel(ctx context.Context, id job.ID) (stop func() bool) {
	return context.AfterFunc(ctx, func() { t.post(cancelMsg(id)) })
}
