package journal

import (
	"fmt"
	"strings"

	"agentzero/agent/event"
	"agentzero/bridge/phrase"
)

// shortestID keeps a slip of the hand from naming a run.
const shortestID = 4

// ErrAmbiguous is wrapped by Resolve for a start that several ids have.
var ErrAmbiguous = phrase.Errorf("journal.several_runs", "several runs start with that")

// Resolve returns the id that starts with short, in any case. One that no run has comes back as it is.
func (j *Journal) Resolve(short string) (string, error) {
	if len(short) < shortestID {
		return short, nil
	}
	runs, err := j.runs(`WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 5`, strings.ToLower(short))
	if err != nil || len(runs) == 0 {
		return short, err
	}
	if len(runs) == 1 || runs[0].ID == short {
		return runs[0].ID, nil
	}
	var ids []string
	for _, r := range runs {
		ids = append(ids, r.ID)
	}
	return "", fmt.Errorf("%w: %s", ErrAmbiguous, strings.Join(ids, ", "))
}

// LastIn returns the moderator's newest run in a folder. Its ID is empty if there is none.
func (j *Journal) LastIn(dir string) (event.RunInfo, error) {
	runs, err := j.runs(`WHERE dir = ? AND conversation != '' ORDER BY key DESC LIMIT 1`, dir)
	if err != nil || len(runs) == 0 {
		return event.RunInfo{}, err
	}
	return runs[0].RunInfo, nil
}
