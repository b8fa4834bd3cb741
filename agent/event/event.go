// Package event defines the one stream that the window, "agentzero run" and
// the journal consume. Its JSON names are a public contract: add, never rename.
package event

import (
	"encoding/json"
	"time"

	"agentzero/bridge/job"
	"agentzero/bridge/roster"
)

// Type says what an event is about, and so which of its fields are set.
type Type string

// The types of event, each with the fields that it sets.
const (
	Goal     Type = "goal"     // Text, Conversation, Dir, Model; a later one in a run is a line typed during it
	Thinking Type = "thinking" // Text, Partial
	Answer   Type = "answer"   // Text, in Markdown; Unverified; Files, Check and ExitCode, which are the facts beside it
	Guard    Type = "guard"    // Text; Name is the guard's
	Error    Type = "error"    // Text gives the cause and the remedy; Retry
	Notice   Type = "notice"   // Text: a retry, a timeout, a skip, a folding; Name says which
	Message  Type = "message"  // Tab, Text: a peer's words that end no job
	Meeting  Type = "meeting"  // Meeting, Topic, Tab (the speaker, or Moderator), Text
	End      Type = "end"      // Status; Awaited has the jobs whose end will resume the run, which then ends again
	Phased   Type = "phase"    // Phase, Round, MaxRounds; Awaited in Waiting
	Model    Type = "model"    // PromptTokens, OutputTokens, MS, PromptMS, OutputMS
	Tool     Type = "tool"     // Name, Args, and Result or Refused; Tab and Job if it opened one
	Approval Type = "approval" // Approval, Tab, Dir, Text, Decision, Reason, Destructive, Diff, NoUndo, and the offers
	Changes  Type = "changes"  // Files: all that the run has added, changed or removed so far
	Keys     Type = "keys"     // Tab, Text, Name (the key): the record of term_send_key, made before it types
	Edit     Type = "edit"     // Text, Diff: the record of a change to files, made before it is applied
	Job      Type = "job"      // Job, Tab, State, Text, Peer, Background; see Event for the rest
)

// Moderator is the speaker of the moderator's own lines in a meeting.
const Moderator = "moderator"

// Phase is a state of the moderator.
type Phase string

// The moderator's states.
const (
	PhaseIdle     Phase = "idle"
	PhaseThinking Phase = "thinking"
	PhaseActing   Phase = "acting"
	PhaseWaiting  Phase = "waiting"
	PhaseComplete Phase = "complete"
	PhaseError    Phase = "error"
)

// Status is how a run ended.
type Status string

// Only history has Interrupted and Running.
const (
	Complete    Status = "complete"
	Failed      Status = "failed"
	Stopped     Status = "stopped"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted"
	Running     Status = "running"
)

// Shortfall is why a complete run is no success.
type Shortfall string

// Of the two, Unverified wins.
const (
	Unable     Shortfall = "unable"     // the answer says that it could not be done
	Unverified Shortfall = "unverified" // the facts do not bear the answer out
)

// Caller is who asked for a step.
type Caller string

// A run's steps name no caller.
const (
	ByRun    Caller = ""
	ByScript Caller = "script" // the user's own, so nobody is asked and the moderator does not hear of it
	ByAgent  Caller = "agent"  // an outside agent's, which Event.Agent names
)

// Decision is the user's word on an approval.
type Decision string

// A pending approval is always followed by one of the other two.
const (
	Pending Decision = "pending"
	Run     Decision = "run"
	Deny    Decision = "deny"
)

// JobState is where a job stands.
type JobState string

// Open comes before the job's text is typed, and again when a block is over.
const (
	Open    JobState = "open"
	Blocked JobState = "blocked"
	Ended   JobState = "ended"
)

// Event is one step of a run. Run is empty on what happens outside any run.
type Event struct {
	Time time.Time `json:"time"`
	Run  string    `json:"run"`
	Type Type      `json:"type"`

	Text string `json:"text,omitempty"`
	Tab  string `json:"tab,omitempty"`
	// Partial marks the streamed text so far, which replaces the last partial
	// one. Only the window gets these. The text may turn out to be the answer.
	Partial bool `json:"-"`

	Conversation string    `json:"conversation,omitempty"`
	Dir          string    `json:"dir,omitempty"`
	Model        string    `json:"model,omitempty"`
	Status       Status    `json:"status,omitempty"`
	Retry        bool      `json:"retry,omitempty"`
	Shortfall    Shortfall `json:"shortfall,omitempty"` // of an answer, and of its run's end
	Caller       Caller    `json:"caller,omitempty"`    // of a step outside the moderator's runs
	Agent        string    `json:"agent,omitempty"`

	Phase     Phase   `json:"phase,omitempty"`
	Round     int     `json:"round,omitempty"`
	MaxRounds int     `json:"max_rounds,omitempty"`
	Awaited   []int64 `json:"awaited,omitempty"`

	PromptTokens int   `json:"prompt_tokens,omitempty"`
	OutputTokens int   `json:"output_tokens,omitempty"`
	MS           int64 `json:"ms,omitempty"`
	PromptMS     int64 `json:"prompt_ms,omitempty"`
	OutputMS     int64 `json:"output_ms,omitempty"`

	Name    string          `json:"name,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	Result  string          `json:"result,omitempty"`
	Refused string          `json:"refused,omitempty"`

	Approval    int64    `json:"approval,omitempty"`
	Decision    Decision `json:"decision,omitempty"`
	Reason      string   `json:"reason,omitempty"`
	Destructive bool     `json:"destructive,omitempty"`
	// Diff is what an edit would do, as a unified diff. NoUndo says why no checkpoint can be taken.
	Diff   string `json:"diff,omitempty"`
	NoUndo string `json:"no_undo,omitempty"`
	// Fixed says that Text only describes the step, so the user cannot edit it.
	Fixed bool `json:"fixed,omitempty"`
	// Beside Run and Deny, an approval may offer a rule for its exact text, a rule
	// for each of Programs, such as "go test", or all edits for the rest of the run.
	Rememberable bool     `json:"rememberable,omitempty"`
	Programs     []string `json:"programs,omitempty"`
	Edits        bool     `json:"edits,omitempty"`

	// Unverified is why the facts do not bear an answer out. Check is the last test or build that ran.
	Files      []string `json:"files,omitempty"`
	Unverified string   `json:"unverified,omitempty"`
	Check      string   `json:"check,omitempty"`
	// Watched says that Files is known to be whole, so that an answer with none changed none.
	Watched bool `json:"watched,omitempty"`

	// A blocked job has the question in Summary, and ForUser if only the user
	// may answer it; Job is 0 for a peer that is blocked outside any job. An
	// ended job has Source, MS and Summary: a command's output, a DONE's summary
	// or a turn's last message. Detail is the last message beside a DONE.
	Job        int64    `json:"job,omitempty"`
	State      JobState `json:"state,omitempty"`
	Peer       bool     `json:"peer,omitempty"`
	Background bool     `json:"background,omitempty"`
	ForUser    bool     `json:"for_user,omitempty"`
	Source     string   `json:"source,omitempty"`
	Summary    string   `json:"summary,omitempty"`
	Detail     string   `json:"detail,omitempty"`
	ExitCode   *int     `json:"exit_code,omitempty"`
	Failed     bool     `json:"failed,omitempty"`

	// Tints are the colours of a command's Summary.
	Tints []job.Tint `json:"tints,omitempty"`

	Meeting int    `json:"meeting,omitempty"`
	Topic   string `json:"topic,omitempty"`

	Phrases Phrases `json:"phrases,omitzero"`

	// Seq counts an engine's events from 1, across its workspaces. Workspace is the name that one had then.
	Seq         int64              `json:"seq,omitempty"`
	Workspace   string             `json:"workspace,omitempty"`
	WorkspaceID roster.WorkspaceID `json:"-"`
}

// MarshalJSON keeps the fields that the contract promises for a type, even
// when they are zero.
func (e Event) MarshalJSON() ([]byte, error) {
	type fields Event
	switch {
	case e.Type == Phased:
		return json.Marshal(struct {
			fields
			Round int `json:"round"`
		}{fields(e), e.Round})
	case e.Type == Model:
		return json.Marshal(struct {
			fields
			PromptTokens int   `json:"prompt_tokens"`
			OutputTokens int   `json:"output_tokens"`
			MS           int64 `json:"ms"`
		}{fields(e), e.PromptTokens, e.OutputTokens, e.MS})
	case e.Type == Job && e.State == Ended:
		return json.Marshal(struct {
			fields
			Job     int64  `json:"job"`
			Summary string `json:"summary"`
		}{fields(e), e.Job, e.Summary})
	case e.Type == Job:
		return json.Marshal(struct {
			fields
			Job int64 `json:"job"`
		}{fields(e), e.Job})
	}
	return json.Marshal(fields(e))
}

// RunInfo is a run as history lists it.
type RunInfo struct {
	ID           string    `json:"id"`
	Goal         string    `json:"goal"`
	Status       Status    `json:"status"`
	Shortfall    Shortfall `json:"shortfall,omitempty"`
	Started      time.Time `json:"started"`
	Dir          string    `json:"dir,omitempty"`
	Conversation string    `json:"conversation,omitempty"`
}

// Final reports whether the event ends its run for good: no open job will resume it.
func (e Event) Final() bool { return e.Type == End && len(e.Awaited) == 0 }
