// Package peer knows how AI CLIs behave: their profiles, how to tell their
// state, how to give them a prompt and how to read their reports. It touches no
// process; the tab does that.
package peer

import (
	"regexp"
	"strings"
	"time"

	"agentzero/bridge/phrase"
)

// Generic names the profile of a CLI that has none of its own.
const Generic = "generic"

// Profile is all that is particular to one CLI. docs/peers.md describes each key.
type Profile struct {
	Name  string `toml:"-"` // its file's name, in lower case
	Label string `toml:"label"`
	Tab   string `toml:"tab"` // tabs are named Tab1, Tab2 and so on
	// Command is a command line. Its program is also how the CLI is recognised.
	Command string `toml:"command"`
	App     string `toml:"app"` // another name that it runs under, such as its package's
	// Args and Env let the CLI report to us for one launch. "{kit}" in them
	// stands for the folder of the skill and the hooks, "{exe}" for our program.
	Args   []string          `toml:"args"`
	Env    map[string]string `toml:"env"`
	Yield  Yield             `toml:"yield"`
	Resume Resumption        `toml:"resume"`
	// SessionEnv are the variables that the CLI sets for its children, as NAME or NAME=VALUE.
	SessionEnv []string `toml:"session_env"`

	SkillPrefix   string   `toml:"skill_prefix"`
	SkillAtLaunch bool     `toml:"skill_at_launch"` // Args or Env supply the skill
	SkillDirs     []string `toml:"skill_dirs"`      // under the project or the home folder
	// SkillMissing matches the CLI saying that it dropped a prompt for want of the skill.
	SkillMissing *regexp.Regexp `toml:"skill_missing"`
	// ReportTool names the MCP tool that Args supply, for a CLI whose sandbox stops bot-chat.
	ReportTool string `toml:"report_tool"`
	// Hooks says that Args or Env make the CLI hand us each turn's last message.
	Hooks bool `toml:"hooks"`

	Interrupt []string `toml:"interrupt"` // keys, in order
	// EnterDelay parts a paste from its Enter.
	EnterDelay Delay `toml:"enter_delay"`
	// StartDelay is how long the first idle state must last, since a dialog may yet follow.
	StartDelay Delay `toml:"start_delay"`
	// Quiet is how long the screen must stand before a CLI that gives no other sign counts as idle.
	Quiet Delay `toml:"quiet"`

	// Input matches the input box, down to the end of the screen; its group is what the box holds.
	Input *regexp.Regexp `toml:"input"`
	// Reply matches a message on the screen, and Failure one that tells of a failed turn.
	Reply   *regexp.Regexp `toml:"reply"`
	Failure *regexp.Regexp `toml:"failure"`
	// StatusLine matches a line of the CLI's own that Reply would take for a message.
	StatusLine *regexp.Regexp `toml:"status_line"`
	// Dialogs and Login mean nothing while Input matches, since then they are only quoted.
	Dialogs []*regexp.Regexp `toml:"dialogs"`
	Login   *regexp.Regexp   `toml:"login"`
	// Rules serve until the CLI tells its state itself. The first that matches wins.
	Rules []Rule `toml:"rules"`
}

// Yield names a setting of the user's that Args would override, and the files that may hold it.
type Yield struct {
	To    string   `toml:"to"`
	Files []string `toml:"files"`
	// Args, if any, are all that would override it: they supply the hooks, and
	// are added only where the user has no such setting.
	Args []string `toml:"args"`
}

// Rule gives a state when all of its patterns match.
type Rule struct {
	State  ruleState      `toml:"state"`
	Title  *regexp.Regexp `toml:"title,omitempty"`
	Screen *regexp.Regexp `toml:"screen,omitempty"`
}

// ruleState is a struct because TOML would assign a string type without checking it.
type ruleState struct{ State }

// MarshalText writes the state's name.
func (r ruleState) MarshalText() ([]byte, error) { return []byte(r.State), nil }

// Delay is a duration that is written as "300ms". As a struct, it cannot be set by a bare number.
type Delay struct{ time.Duration }

const maxDelay = time.Minute

// UnmarshalText reads a duration with its unit.
func (d *Delay) UnmarshalText(text []byte) error {
	v, err := time.ParseDuration(strings.ToLower(strings.Join(strings.Fields(string(text)), "")))
	if err != nil || v < 0 || v > maxDelay {
		return phrase.Errorf("peer.not_delay", `%q is not a delay: write one of at most a minute with its unit, such as "300ms"`, text)
	}
	d.Duration = v
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (d Delay) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// State is what a peer is doing. The values are those of OSC 7501.
type State string

// Unknown is the state of a peer that has given no sign yet.
const (
	Unknown State = ""
	Idle    State = "idle"
	Working State = "working"
	Blocked State = "blocked"
	Done    State = "done"
	Failed  State = "error"
)

func (s State) atRest() bool { return s == Idle || s == Done || s == Failed }

// UnmarshalText accepts the five states, in any case.
func (s *State) UnmarshalText(text []byte) error {
	switch v := State(strings.ToLower(strings.TrimSpace(string(text)))); v {
	case Idle, Working, Blocked, Done, Failed:
		*s = v
		return nil
	}
	return phrase.Errorf("peer.not_state", "%q is not a state: write idle, working, blocked, done or error", text)
}
