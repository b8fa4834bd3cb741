package eval

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"agentzero/agent/event"
)

// Ledger keeps results in a file of JSON lines, so that an evaluation can go on after it was stopped.
type Ledger struct {
	file *os.File
	kept map[string]Result
}

// ledgerHead is the file's first line.
type ledgerHead struct {
	Setup *Setup `json:"agentzero_eval"`
}

type ledgerLine struct {
	Result
	Digest string `json:"digest"` // of the task, so that one that was edited runs again
}

func digest(task Task) string {
	text, _ := json.Marshal(task)
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// OpenLedger makes the file, or reads what it has. A file that it refuses is left as it was.
func OpenLedger(path string, setup Setup) (*Ledger, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: give --resume a file that can be read", err)
	}
	head, _ := json.Marshal(ledgerHead{&setup})
	l, whole := &Ledger{kept: map[string]Result{}}, 0
	if !bytes.HasPrefix(head, data) { // else it is new, or was cut in its first line
		if whole, err = l.read(data, setup); err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
	}
	if whole < len(data) {
		if err := os.Truncate(path, int64(whole)); err != nil {
			return nil, err
		}
	}
	if l.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err != nil {
		return nil, fmt.Errorf("%w: give --resume a file that can be written", err)
	}
	if whole == 0 {
		if err := l.write(head); err != nil {
			return nil, errors.Join(err, l.Close())
		}
	}
	return l, nil
}

// read returns the length of the whole lines. What follows them was cut short by a kill.
func (l *Ledger) read(data []byte, setup Setup) (whole int, err error) {
	lines := bytes.SplitAfter(data, []byte("\n"))
	var head ledgerHead
	if json.Unmarshal(lines[0], &head) != nil || head.Setup == nil {
		return 0, errors.New("was not written by eval --resume: name another file")
	}
	if was := *head.Setup; was != setup {
		return 0, fmt.Errorf("has results for %s, and this run is %s: use the same model and flags, or name another file", was.flags(), setup.flags())
	}
	for i, text := range lines[:len(lines)-1] {
		if whole += len(text); i == 0 || len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var line ledgerLine
		if json.Unmarshal(text, &line) != nil {
			return 0, fmt.Errorf("is damaged at line %d: delete that line, and its task will run again", i+1)
		}
		l.kept[line.Digest] = line.Result
	}
	return whole, nil
}

func (s Setup) flags() string {
	text := s.Model
	for i, on := range []bool{s.ReAct, s.Memory, s.Grammar} {
		if !on {
			text += []string{" --no-react", " --no-memory", " --no-grammar"}[i]
		}
	}
	return text
}

// Find returns the result that the file has for a task. A nil Ledger has none.
func (l *Ledger) Find(task Task) (Result, bool) {
	if l == nil {
		return Result{}, false
	}
	result, ok := l.kept[digest(task)]
	return result, ok
}

// Keep stores a result, unless the task was skipped or the model never replied: those are worth another try.
func (l *Ledger) Keep(task Task, result Result) error {
	if l == nil || result.Skipped != "" || result.Status == event.Failed && result.ModelCalls == 0 {
		return nil
	}
	line, err := json.Marshal(ledgerLine{result, digest(task)})
	if err != nil {
		return err
	}
	return l.write(line)
}

func (l *Ledger) write(line []byte) error {
	if _, err := l.file.Write(append(line, '\n')); err != nil {
		return err
	}
	return l.file.Sync()
}

// Close closes the file.
func (l *Ledger) Close() error { return l.file.Close() }
