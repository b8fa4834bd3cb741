package tab

import (
	"strings"

	"agentzero/bridge/job"
	"agentzero/bridge/screen"
)

// coloredLines is how many of a job's last lines keep their colours: as many as a card shows.
const coloredLines = 400

// colorsOf returns nil for output that has none.
func colorsOf(capture *screen.Capture) *job.Colors {
	if capture == nil {
		return nil
	}
	lines := map[string][]job.Tint{}
	for _, runs := range capture.Runs(coloredLines) {
		var text strings.Builder
		var tints []job.Tint
		for _, run := range runs {
			if run.Fg != 0 {
				tints = append(tints, job.Tint{From: text.Len(), To: text.Len() + len(run.Text), Color: uint32(run.Fg)})
			}
			text.WriteString(run.Text)
		}
		if tints != nil {
			lines[text.String()] = tints
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return &job.Colors{Lines: lines}
}
