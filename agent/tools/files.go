package tools

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentzero/agent/event"
	"agentzero/agent/files"
	"agentzero/agent/policy"
	"agentzero/agent/secret"
	"agentzero/bridge/phrase"
)

// judgePaths is the verdict on the first path that must ask on its own account, or else on the first.
func (w *World) judgePaths(paths []string, write bool) (verdict policy.Verdict, resolved []string) {
	dir := w.Workspace().Dir
	for i, path := range paths {
		resolved = append(resolved, w.Root.Locate(path).Real)
		if v := policy.Path(dir, resolved[i], write); i == 0 || !verdict.Guarded && v.Guarded || !verdict.Ask && v.Ask {
			verdict = v
		}
	}
	return verdict, resolved
}

// Reading is the intent of a step that only reads these paths.
func (w *World) Reading(summary phrase.Phrase, paths []string, read func() (Result, error)) (Intent, error) {
	verdict, _ := w.judgePaths(paths, false)
	verdict.Reads = true
	return Intent{
		Summary: summary, Outside: verdict.Ask,
		Judge: func(string, []policy.Rule) policy.Verdict { return verdict },
		Destination: func() string {
			_, resolved := w.judgePaths(paths, false)
			return strings.Join(resolved, "\x00")
		},
		Run: func(string) (Result, error) {
			w.noteSecrets(paths)
			w.reading = true
			return read()
		},
	}, nil
}

// Done starts the result of a change.
const Done = "Done: "

// Changing is the intent of a change that is prepared from these paths.
func (w *World) Changing(sources []string, prepare func() (*files.Change, error)) (Intent, error) {
	w.noteSecrets(sources)
	change, err := prepare()
	reading, _ := w.judgePaths(sources, false)
	outside := reading.Ask
	if err == nil {
		sources = slices.Concat(sources, change.Paths)
	}
	if file := w.secretAmong(sources); file != "" && !reading.Ask {
		reading = policy.Verdict{Ask: true, Reads: true, Reason: phrase.New("tool.secret_file", "%s holds secrets.", policy.Visible(file))}
	}
	if err != nil && reading.Ask {
		// The error may quote a file that the model has no leave to read, or say whether a guess at a secret was right.
		intent, _ := w.Reading(phrase.New("step.read", "Read %s", strings.Join(sources, ", ")), sources, func() (Result, error) { return Result{}, err })
		intent.Judge = func(string, []policy.Rule) policy.Verdict { return reading }
		return intent, nil
	} else if err != nil {
		return Intent{}, err
	}
	verdict, resolved := w.judgePaths(change.Paths, true)
	read := map[string]bool{}
	for _, path := range change.Read {
		read[w.Root.Locate(path).Real] = true
	}
	resolved = slices.DeleteFunc(resolved, func(path string) bool { return read[path] })
	if reading.Ask && !verdict.Guarded {
		verdict.Reason = reading.Reason
	}
	verdict.Ask, verdict.Destructive = true, change.Destructive
	outside = outside || change.Outside
	return Intent{
		Summary: change.Summary, Diff: change.Diff, Touches: resolved, Outside: outside,
		Edit:  !outside && !reading.Ask && !verdict.Guarded && !change.Destructive,
		Judge: func(string, []policy.Rule) policy.Verdict { return verdict },
		Run: func(string) (Result, error) {
			if err := w.Record(event.Event{Type: event.Edit, Diff: change.Diff}.With(event.Phrases{Text: change.Summary})); err != nil {
				return Result{}, err
			}
			if err := change.Apply(w.Ctx); err != nil {
				return Result{}, err
			}
			return Result{Text: Done + change.Summary.Text + ".", Body: readBack(change.Diff), Finding: Finding{Paths: change.Paths}}, nil
		},
	}, nil
}

// readBack is the first few lines that an edit took out and put in.
func readBack(diff string) string {
	const most = 6
	lines := slices.DeleteFunc(strings.Split(diff, "\n"), func(line string) bool {
		return !strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
	})
	if len(lines) > most {
		lines = append(lines[:most], "…")
	}
	return strings.Join(lines, "\n")
}

// marker matches the start of what chat templates use to end a turn or to make a call.
const marker = `<%[1]s(?:[|｜]|[\w"\\]{1,32}\|>|/?(?:s|bos|eos|think|tool_call|tool_response|tools|(?:start|end)_\w+)>)` +
	`|\[%[1]s/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\]`

var (
	turnMarker = regexp.MustCompile(fmt.Sprintf(marker, ""))
	// altered matches what stands in for a file's own text in what a model reads.
	altered = regexp.MustCompile(fmt.Sprintf(marker, " ") + `|\[… \d+ [a-z ]+ left out …\]|\[line cut: it has \d+ bytes\]|` +
		`\[Lines \d+-\d+ of \d+\.|\[The file is (?:empty|not UTF-8)|\x{FFFD}|` + regexp.QuoteMeta(secret.Masked))
)

// Defuse breaks turn markers with a space. Servers do not escape text, so a
// terminal or a file could otherwise speak as the user.
func Defuse(text string) string {
	return turnMarker.ReplaceAllStringFunc(text, func(m string) string { return m[:1] + " " + m[1:] })
}

// Unaltered refuses text for a file if it holds a mask, a clipping's note or a defused marker that the file does not.
func (w *World) Unaltered(path, text string) error {
	found := altered.FindAllString(text, -1)
	if found == nil {
		return nil
	}
	own, _ := w.Root.Text(path)
	for _, standIn := range found {
		// A new file may speak of markers, which are only defused on their way to the model.
		if defused := strings.HasPrefix(standIn[1:], " "); !strings.Contains(own, standIn) && (!defused || strings.Contains(own, standIn[:1]+standIn[2:])) {
			return phrase.Errorf("tool.nothing_written", "nothing was written: %s stands for text that you were not shown, and would take its place. Use file_edit on a part without it", standIn)
		}
	}
	return nil
}

// Reach is where a glob leads from a folder, since it may climb out of it or start elsewhere.
func Reach(dir, pattern string) string {
	if filepath.IsAbs(pattern) || strings.HasPrefix(pattern, "~") {
		return pattern
	}
	return dir + "/" + pattern
}
