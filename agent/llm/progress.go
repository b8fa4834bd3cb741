package llm

import "context"

// Progress is how far a download, an import or an export has come.
type Progress struct {
	Step        Step
	Done, Total int64 // bytes; Total is 0 when it is not known
}

// Step names a stage of a transfer.
type Step string

// The stages of a transfer, worded for the user.
const (
	Downloading Step = "Downloading"
	Converting  Step = "Converting"
	Checking    Step = "Checking"
	Copying     Step = "Copying"
	Installing  Step = "Installing"
)

// Meter is an io.Writer that reports the bytes that pass through it, and that
// ends a copy when its context does.
type Meter struct {
	Progress
	ctx    context.Context
	report func(Progress)
}

// NewMeter starts a step of total bytes.
func NewMeter(ctx context.Context, step Step, total int64, report func(Progress)) *Meter {
	return &Meter{Progress{Step: step, Total: total}, ctx, report}
}

func (m *Meter) Write(p []byte) (int, error) {
	m.Done += int64(len(p))
	m.report(m.Progress)
	return len(p), m.ctx.Err()
}
